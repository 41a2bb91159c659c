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

-- Alternatives to "half of the values lie on each side": the share that lies on one, and its weight.
-- The first is the quickest for a clear change, and the last for one that is close to the limit.
local ALTERNATIVES = {
  { share = 1, weight = 0.35 },
  { share = 0.9, weight = 0.25 },
  { share = 0.75, weight = 0.25 },
  { share = 0.62, weight = 0.15 },
}

---Like `rank`, but the risk holds however often one looks as values come in, and whenever one stops.
---It is a sequential sign test: by Ville's inequality, a likelihood ratio against the truth ever
---reaches 1 / risk with a chance of `risk` at most.
---@param n integer
---@param risk number
---@return integer
function interval.sequential_rank(n, risk)
  for against = 0, n // 2 do
    local likelihood_ratio = 0
    for _, alternative in ipairs(ALTERNATIVES) do
      local share = alternative.share
      local ratio = (2 * share) ^ (n - against) * (2 - 2 * share) ^ against
      likelihood_ratio = likelihood_ratio + alternative.weight * ratio
    end
    if likelihood_ratio < 1 / risk then
      return against
    end
  end
  return n // 2
end

-- Every section asks for the same ones after every round. By the count plus the risk.
local known_ranks = {}

---Bounds on the median, each with that risk over all looks together.
---@param sorted number[]
---@param risk number
---@return number? low nil while there are too few values
---@return number? high
function interval.sequential(sorted, risk)
  local key = #sorted + risk
  known_ranks[key] = known_ranks[key] or interval.sequential_rank(#sorted, risk)
  local rank = known_ranks[key]
  return sorted[rank], sorted[#sorted + 1 - rank]
end

return interval
