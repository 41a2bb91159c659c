-- A file as a workload: what was measured earlier, perhaps elsewhere. Chooses the file's reader.

local capture = require "framegate.measure.recordings.capture"
local errors = require "framegate.util.errors"
local etl = require "framegate.measure.recordings.etl"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"
local presentmon = require "framegate.measure.recordings.presentmon"

local recordings = {}

---@class RecordingFormat Its functions raise an error that names the file, if they cannot read it.
---@field name string for messages, such as "a capture"
---@field extension string in lower case; decides only when no format recognizes the content
---@field recognizes fun(head: string): boolean by the file's first bytes
---@field options table<string, boolean> the fields of a RecordingChoice that it takes
---@field measure fun(path: string, choice: RecordingChoice, plan: RunPlan): Measurement
---@field processes (fun(path: string): string[])? the lines of `framegate processes FILE`

---@class RecordingChoice Which part of a file counts.
---@field start string? a section, at whose first frame the warm-up begins
---@field profiler integer? from 1
---@field process (string|integer)? a name or an id
---@field swap_chain string? an address

---@type RecordingFormat[]
local FORMATS = {
  capture,
  etl,
  presentmon,
}

local HEAD_BYTES = 4096

---A file of no known format goes to the reader of captures, which says what is wrong with it.
---@param path string
---@return RecordingFormat
function recordings.format_of(path)
  -- A pipe can be read only once.
  local file <close> = native.system.kind(path) == "file" and files.open(path) or nil
  local head = file and file:read(HEAD_BYTES) or ""
  for _, format in ipairs(FORMATS) do
    if format.recognizes(head) then
      return format
    end
  end
  for _, format in ipairs(FORMATS) do
    if path:lower():match "%.(%w+)$" == format.extension then
      return format
    end
  end
  return capture
end

---@class Recording: Workload
---@field path string
---@field format RecordingFormat
---@field choice RecordingChoice
local Recording = { has_end = true, takes_size = false, memory_is_known = false }
Recording.__index = Recording

---@param path string
---@param choice RecordingChoice
---@return Workload
function recordings.new(path, choice)
  local format = recordings.format_of(path)
  for _, option in ipairs { "start", "profiler", "process", "swap_chain" } do
    if choice[option] and not format.options[option] then
      errors.raise("fg.load: %s is read as %s, which takes no `%s`", path, format.name, option)
    end
  end
  local self = { name = filepath.stem(path), label = path, params = {} }
  self.path, self.format, self.choice = path, format, choice
  return setmetatable(self, Recording)
end

---@class LoadedFile
---@field name string
---@field modified string in UTC
---@field age_seconds integer when it was loaded

function Recording:measure(plan)
  local measured = self.format.measure(self.path, self.choice, plan)
  local modified = native.system.kind(self.path) == "file" and native.system.modified(self.path)
  if modified then
    measured.file = {
      name = filepath.name(self.path),
      modified = os.date("!%Y-%m-%dT%H:%M:%SZ", modified) --[[@as string]],
      age_seconds = os.time() - modified,
    }
  end
  return measured
end

---It has no parameters.
function Recording:with()
  return self
end

---Its boundary mode was chosen when it was recorded.
function Recording:may_dispatch()
  return false
end

function Recording:open_turns()
  errors.unmeasured "a recording cannot take turns, since its frames were drawn earlier; give fg.load against = false"
end

return recordings
