-- One profiler in a frame stream, with what it sends beside its frames: passes, shaders, pipelines,
-- draws, driver calls and memory accounts. A frame itself comes late, since it waits for its
-- timestamps, so what belongs to it is held here until then.

local section_naming = require "framegate.measure.section_naming"
local tables = require "framegate.util.tables"

local stream_source = {}

---@class SentPicture: Picture Without `rgb`, the text says why there is none.
---@field text string

---@class FrameExtras What came ahead of one frame.
---@field calls CallCost[]?
---@field records native.StreamEvent[]? of draws and experiments
---@field pipeline_uses string[]? the fields of each PIPELINE record that names a section
---@field picture SentPicture?

---@class StreamSource: native.StreamEvent, SourceDevice One profiler.
---@field vendor string
---@field mode string
---@field takes_turns boolean
---@field preloaded boolean
---@field timer_checked boolean by the source itself
---@field overlaps boolean that check saw small draws run side by side
---@field timer_error_ms number? by that check, or 0; nil from release 0.1.0
---@field width integer
---@field height integer
---@field columns table<string, boolean>
---@field pid integer?
---@field descriptions Pass[]
---@field accounts table<integer, native.StreamEvent> as of its last frame that has come
---@field package later_accounts native.StreamEvent[]
---@field finished boolean?
---@field uuid string? 16 bytes, if the driver gives its device one
---@field stored integer
---@field last_stored integer? its own number for the last of those
---@field takes_commands boolean? the next three are then for program/commands.lua
---@field last_index integer? of the last frame that it sent
---@field stop number? the frame that it was told to stop at
---@field stopped_at integer? where it waits for an answer
---@field shaders string[] the fields of each SHADER record
---@field pipelines string[] the fields of each PIPELINE record that describes one
---@field pipeline_uses table<string, table<string, true>> the paths of stored frames, by a pipeline's number
---@field package extras table<integer, FrameExtras> by the index of a frame still to come
local Source = {}
Source.__index = Source

---@param event native.StreamEvent of a SOURCE record
---@param pid integer?
---@return StreamSource
function stream_source.new(event, pid)
  local source = tables.merge(event, {
    pid = pid,
    stored = 0,
    descriptions = {},
    accounts = {},
    later_accounts = {},
    shaders = {},
    pipelines = {},
    pipeline_uses = {},
    extras = {},
  })
  return setmetatable(source, Source)
end

---@param record string of DRAW, SHADER, PIPELINE or EXPERIMENT
---@return table<string, string>
function stream_source.fields(record)
  local fields = {}
  for key, value in record:gmatch "([%l_]+)=([^%z]*)" do
    fields[key] = value
  end
  return fields
end

---@param source StreamSource
---@param index integer
---@return FrameExtras
local function extras_of(source, index)
  source.extras[index] = source.extras[index] or {}
  return source.extras[index]
end

---By kind of event: a function of the source and the event.
local handlers = {}

function handlers.description(source, event)
  section_naming.add_description(source.descriptions, event.text)
end

function handlers.account(source, event)
  table.insert(source.later_accounts, event)
end

function handlers.calls(source, event)
  local extras = extras_of(source, event.index)
  extras.calls = extras.calls or {}
  tables.append(extras.calls, event) -- each part of a frame has its own
end

function handlers.draw(source, event)
  local extras = extras_of(source, event.index)
  extras.records = extras.records or {}
  table.insert(extras.records, event)
end
handlers.experiment = handlers.draw

function handlers.shader(source, event)
  table.insert(source.shaders, event.text)
end

function handlers.pipeline(source, event)
  if event.index == 0 then
    table.insert(source.pipelines, event.text)
  else
    local extras = extras_of(source, event.index)
    extras.pipeline_uses = extras.pipeline_uses or {}
    table.insert(extras.pipeline_uses, event.text)
  end
end

function handlers.picture(source, event)
  extras_of(source, event.index).picture = event
end

function handlers.stopped(source, event)
  source.takes_commands, source.stopped_at = true, event.index
  source.last_index = source.last_index or event.index
end

function handlers.finish(source)
  source.finished = true
end

---@param event native.StreamEvent
function Source:receive(event)
  handlers[event.kind](self, event)
end

---@param index integer of the frame that has come
---@return FrameExtras
function Source:take_extras(index)
  local extras = self.extras[index] or {}
  self.extras[index] = nil
  return extras
end

---@param index integer of the frame that has come
function Source:update_accounts(index)
  local later = {}
  for _, account in ipairs(self.later_accounts) do
    if account.index <= index and not later[1] then
      self.accounts[account.number] = account
    else
      table.insert(later, account)
    end
  end
  self.later_accounts = later
end

---@param records string[] of a stored frame
---@param sections table<string, NamedSection> by the source's paths
function Source:note_pipeline_uses(records, sections)
  for _, record in ipairs(records) do
    local use = stream_source.fields(record)
    local number, section = use.number or "0", sections[use.section] or sections.frame
    self.pipeline_uses[number] = self.pipeline_uses[number] or {}
    self.pipeline_uses[number][section.path] = true
  end
end

return stream_source
