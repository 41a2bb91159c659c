-- fg.record: puts a figure that the script worked out into the results. With a limit, it is also a
-- check that can fail the test.

local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local errors = require "framegate.util.errors"
local limit = require "framegate.analysis.budget.limit"
local options = require "framegate.util.options"
local tables = require "framegate.util.tables"

local record = {}

---@class Record
---@field name string
---@field value number
---@field unit string?

---@param name string
---@param value number
---@param given { unit: string?, limit: fg.Limit? }?
function record.add(name, value, given)
  context.require_test "fg.record"
  options.check_value("fg.record", "the name", name, options.name)
  options.check_value("fg.record", "the value", value, options.number)
  given = options.check("fg.record", given, { unit = options.name, limit = options.anything })
  local figure = { name = name, value = value, unit = given.unit }
  if given.limit ~= nil then
    local subject =
      { label = ('fg.record "%s"'):format(name), name = name, unit = given.unit, own_unit = true }
    local bounds = limit.bounds(given.limit, subject, device.chooser())
    local status = limit.holds(bounds, value) and "passed" or "failed"
    context.emit("check", tables.merge(figure, bounds, { status = status, place = errors.place() }))
  end
  context.emit("record", figure)
end

return record
