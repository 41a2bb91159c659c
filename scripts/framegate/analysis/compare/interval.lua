-- An interval for a median, from order statistics. It assumes nothing of the distribution, so a few
-- rounds that are wildly off neither move it nor widen it much.

local stats = require "framegate.util.stats"

local interval = {}

---The chance, for all sections together, that an interval misses the truth on one given side.
interval.RISK = 0.01

---The largest k for which the kth smallest of n values exceeds the true median with a chance of
---`risk` at most; 0 if even the smallest is too likely to.
---@param n integer
---@param risk number
---@return integer
function interval.rank(n, risk)
  local log_term, tail = -n * math.log(2), 0.0
  for k = 0, n // 2 do
    tail = tail + math.exp(log_term)
    if tail > risk then
      return k
    end
    log_term = log_term + math.log((n - k) / (k + 1))
  end
  return n // 2
end

---@param values number[]
---@param tested integer how many intervals are judged together
---@return number median
---@return number? low nil if there are too few values for an interval
---@return number? high
function interval.of_median(values, tested)
  local sorted = stats.sorted(values)
  local rank = interval.rank(#sorted, interval.RISK / tested)
  return stats.percentile(sorted, 50), sorted[rank], sorted[#sorted + 1 - rank]
end

return interval
