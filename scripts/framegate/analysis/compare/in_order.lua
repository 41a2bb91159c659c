-- Pairs the items of two lists as a diff pairs lines, but by how alike they are.

local in_order = {}

---The pairs of the greatest total weight that keep both orders.
---@generic T
---@param olds T[]
---@param news T[]
---@param weigh fun(old: T, new: T): number 0 if they are not to be paired
---@return { old: T, new: T }[]
function in_order.pairs(olds, news, weigh)
  local best = { [#olds + 1] = {} } -- for what follows each two places
  for i = #olds, 1, -1 do
    local row, below = {}, best[i + 1]
    for j = #news, 1, -1 do
      local paired = weigh(olds[i], news[j]) + (below[j + 1] or 0)
      row[j] = math.max(paired, below[j] or 0, row[j + 1] or 0)
    end
    best[i] = row
  end
  local found, i, j = {}, 1, 1
  while olds[i] and news[j] do
    local weight = weigh(olds[i], news[j])
    if weight > 0 and best[i][j] == weight + (best[i + 1][j + 1] or 0) then
      table.insert(found, { old = olds[i], new = news[j] })
      i, j = i + 1, j + 1
    elseif best[i][j] == (best[i + 1][j] or 0) then
      i = i + 1
    else
      j = j + 1
    end
  end
  return found
end

return in_order
