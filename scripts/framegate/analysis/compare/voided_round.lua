-- Finds a round that measured nothing. Its totals would be 0 against 0, which looks like no change.

local voided_round = {}

---A frame that the timer voided on one side is left out on both.
---@param all Rounds
---@return string? problem if no frame is left of the latest round
function voided_round.problem(all)
  local round, is_voided = all.list[all.count], {}
  for _, samples in pairs(round) do
    for _, frame in ipairs(samples.voided) do
      is_voided[frame] = true
    end
  end
  for frame = 1, all:frames_compared(round) do
    if not is_voided[frame] then
      return nil
    end
  end
  return "the timer voided every frame of a round, on one side or the other"
end

return voided_round
