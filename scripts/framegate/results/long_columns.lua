-- A long run's columns of samples travel from the worker to the supervisor ahead of their run, each
-- as soon as it is summarized. So the worker holds only one in Lua, and no message has them all.

local long_columns = {}

local LEAST_LENGTH = 1000

---@class LongColumn
---@field number integer that stands for it in its run
---@field samples number[]

local count = 0

---@param samples number[]
---@param send fun(column: LongColumn)
---@return number[]|integer samples or, if they were sent, the number that stands for them
function long_columns.send_ahead(samples, send)
  if #samples < LEAST_LENGTH then
    return samples
  end
  count = count + 1
  send { number = count, samples = samples }
  return count
end

---@param run RunDocument
---@param received table<integer, number[]> by number
function long_columns.restore(run, received)
  for _, section in ipairs(run.sections) do
    for _, summary in pairs(section.metrics) do
      if type(summary.samples) == "number" then
        summary.samples = assert(received[summary.samples])
      end
    end
  end
end

return long_columns
