-- The warnings of a run that --strict fails. Stored results keep a warning as plain text, so a doubt
-- is known by how it begins. Word one with an opening from here, and never change an opening.

local run_doubts = {}

run_doubts.OPENING = {
  forced_timer = "timer %s was forced, but ",
  unchecked_device = "device unchecked: ",
  not_timed = "not timed: ",
  rounded = "rounded: ",
  partial_trace = "the trace ",
  cut_capture = "the capture was cut short, ",
  ended_abruptly = "a process ended abruptly, ",
  left_out = "the figures leave out ",
}

---@param warning string of a run
---@return boolean
function run_doubts.is_doubt(warning)
  for _, opening in pairs(run_doubts.OPENING) do
    local any_word = "%a+"
    if warning:find("^" .. opening:format(any_word)) then
      return true
    end
  end
  return false
end

return run_doubts
