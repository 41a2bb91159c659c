-- What the viewer knows and can be told to do, apart from how that is drawn or which key does it.

local context = require "framegate.measure.context"
local costs = require "framegate.results.costs"
local device = require "framegate.measure.device"
local errors = require "framegate.util.errors"
local figures = require "framegate.worker.view.figures"
local file_changes = require "framegate.util.file_changes"
local filepath = require "framegate.util.filepath"
local memory_monitor = require "framegate.measure.memory.monitor"
local native = require "framegate.native"
local parameters = require "framegate.worker.view.parameters"
local picture = require "framegate.api.picture"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local now = native.system.now

local session = {}

local REFRESH_SECONDS, NOTICE_SECONDS = 0.25, 3
-- After a change while paused, the same frame is measured this often.
local FRAMES_WHILE_PAUSED = 15

---@class ViewSession
---@field stage Stage
---@field limits table?
---@field figures Figures? of the latest frames
---@field pinned Figures?
---@field pinned_label string?
---@field memory MemoryDocument?
---@field driver_memory MemoryWatch
---@field problem Stop? why the files on disk are not what is running
---@field stopped_by Stop? the last error of a frame, if no earlier version was left to run
---@field warnings string[] from the scene's setup
---@field notice { text: string, bad: boolean?, ends: number }?
---@field wanted Sets? changes that are not yet set up
---@field paused boolean
---@field paced boolean
---@field owed integer frames to measure though paused
---@field measured integer
---@field refresh_due number
---@field look_due number
---@field memory_due number
---@field closing boolean?
---@field metric string of the bars and the graph
---@field focus string the path of the section in the graph
---@field folded table<string, boolean>
---@field scroll integer rows of the tree above the first that shows
---@field selected integer among the parameters
---@field typing string? a new value for the selected one
---@field hidden boolean?
---@field help boolean?
local Session = {}
Session.__index = Session

---@param scene fg.Scene
---@return integer
local function first_to_step(scene)
  for number, name in ipairs(parameters.names(scene)) do
    if parameters.can_step(scene.params[name]) then
      return number
    end
  end
  return 1
end

---@param stage Stage
---@param limits table?
---@return ViewSession
function session.new(stage, limits)
  return setmetatable({
    stage = stage,
    limits = limits,
    driver_memory = memory_monitor.start(device.get()),
    warnings = {},
    paused = false,
    paced = true,
    owed = 0,
    measured = 0,
    refresh_due = 0,
    look_due = 0,
    memory_due = 0,
    metric = "gpu",
    focus = "frame",
    folded = {},
    scroll = 0,
    selected = first_to_step(stage.current.scene),
  }, Session)
end

---@param message string
---@param bad boolean?
function Session:say(message, bad)
  self.notice = { text = message, bad = bad, ends = now() + NOTICE_SECONDS * (bad and 2 or 1) }
end

---Says it in the terminal too.
---@param message string
function Session:log(message)
  self:say(message)
  print(text.line(message))
end

---@param stop Stop
function Session:fail(stop)
  if native.device.lost() then
    errors.rethrow(stop)
  elseif not self.problem or wording.stop(self.problem) ~= wording.stop(stop) then
    io.stderr:write(wording.stop(stop) .. "\n")
  end
  self.problem = stop
end

---Tells the supervisor, which can then print the flags however this process ends.
function Session:changed()
  local version = self.stage.current
  local warnings = version.trial and version.trial.running.warnings or {}
  for _, warning in ipairs(warnings) do
    if not tables.find(self.warnings, warning) then
      print("warning: " .. text.line(warning))
    end
  end
  self.owed, self.warnings = FRAMES_WHILE_PAUSED, warnings
  context.emit("state", { sets = native.json.object(version.sets), size = version.plan.size })
end

---@param what string
function Session:reload(what)
  local stop = self.stage:reload()
  if stop then
    return self:fail(stop)
  end
  self.problem = nil
  self:changed()
  self:log("reloaded " .. what)
end

function Session:reload_if_saved()
  if now() >= self.look_due then
    local saved = self.stage.files:take_changes()
    if saved[1] then
      self:reload(table.concat(saved, ", "))
    end
    self.look_due = now() + file_changes.INTERVAL
  end
end

---@return string? name of the selected parameter
function Session:selection()
  local names = parameters.names(self.stage.current.scene)
  return names[math.min(self.selected, #names)]
end

---@param name string
---@return string
function Session:value_of(name)
  local version = self.stage.current
  return (self.wanted or {})[name] or version.sets[name] or tostring(version.scene.params[name])
end

---@return string
function Session:describe_sets()
  return wording.params(self.stage.current.sets)
end

---@param sets Sets
---@param label string
---@param size integer[]?
function Session:change(sets, label, size)
  local stop = self.stage:change(sets, label, size)
  if not stop then
    self.problem = self.problem ~= self.stopped_by and self.problem or nil
    return self:changed()
  elseif native.device.lost() then
    errors.rethrow(stop)
  end
  local message = ("%s was refused: %s"):format(label, stop.message)
  self:say(message, true)
  io.stderr:write(text.lines(message) .. "\n")
end

---A held key repeats faster than a scene is set up, so changes add up until `settle`.
---@param changes Sets
function Session:want(changes)
  self.wanted = tables.merge(self.wanted or {}, changes)
end

function Session:settle()
  local wanted = self.wanted
  self.wanted = nil
  if wanted then
    self:change(tables.merge(self.stage.current.sets, wanted), wording.params(wanted))
  end
end

---@param changes table<string, number> for those of the mouse's parameters that the scene has
function Session:steer(changes)
  local sets = {}
  for name, value in pairs(changes) do
    local typed = parameters.is_pointed(self.stage.current.scene, name)
      and parameters.spell(name, value)
    sets[name] = typed and typed ~= self:value_of(name) and typed or nil
  end
  if next(sets) and not self.wanted and self.stage:steer(sets) then
    self:changed()
  elseif next(sets) then
    self:want(sets)
  end
end

---@param direction 1|-1
---@param leap boolean?
function Session:step_parameter(direction, leap)
  local name, scene = self:selection(), self.stage.current.scene
  if not name then
    return self:say "this scene has no parameters"
  end
  local typed = parameters.step(name, self:value_of(name), scene.params[name], direction, leap)
  if not typed then
    self:say(("press Enter to type a value for %s"):format(name))
  elseif parameters.is_pointed(scene, name) then
    self:steer { [name] = tonumber(typed) or 0 }
  else
    self:want { [name] = typed }
  end
end

function Session:toggle_pin()
  if self.pinned then
    self.pinned = nil
    return self:say "unpinned"
  end
  self:refresh()
  self.pinned, self.pinned_label = self.figures, self:describe_sets()
  self:say(self.pinned and "pinned; now change something" or "there is nothing to pin yet")
end

---Under a name that no file has yet.
---@param source native.Source
---@param size integer[]
function Session:save(source, size)
  local stem = self.stage.current.scene.name:gsub("[^%w_-]+", "-"):sub(1, 80)
  local number = 0
  local path
  repeat
    number = number + 1
    path = filepath.join(context.settings.out or ".", ("%s-%03d.png"):format(stem, number))
  until not native.system.kind(path)
  local stop =
    errors.catch(picture.save, { rgb = source:picture(), width = size[1], height = size[2] }, path)
  if stop then
    self:say(stop.message, true)
    io.stderr:write(wording.stop(stop) .. "\n")
  else
    self:log("saved " .. path)
  end
end

---Until a change has had a frame, the figures from before it stand.
function Session:refresh()
  local began, frames, running = now(), self.stage.history:window(), self.stage.current.trial
  if not running then
    self.figures = nil
  elseif frames[1] and frames[#frames] ~= (self.figures or {}).last then
    self.figures = figures.new(frames, self.limits)
    self.memory = costs.of_memory(running.running.source, frames[#frames].samples)
  end
  if now() >= self.memory_due then
    self.driver_memory:read()
    self.memory_due = now() + 1
  end
  -- With thousands of sections, the statistics would otherwise take all the time.
  self.refresh_due = now() + math.max(REFRESH_SECONDS, 8 * (now() - began))
end

---@param index integer
function Session:show_frame(index)
  if not self.stage.current.trial then
    self.stage.index = index -- the error may belong to the frame where it stopped
    return self:change(self.stage.current.sets, "frame " .. index)
  end
  local stop = self.stage:step(index)
  self.measured = self.measured + 1
  if stop then
    self:fail(stop)
    self.stopped_by = not self.stage.current.trial and stop or nil
    self:changed()
  end
end

---@param index integer
function Session:pause_at(index)
  self.paused, self.owed = true, 0
  self:show_frame(math.max(1, index))
end

---Measures the next frame, if there is one to measure.
---@return boolean busy
function Session:advance()
  local busy = self.stage.current.trial ~= nil and (not self.paused or self.owed > 0)
  if busy then
    self.owed = math.max(0, self.owed - 1)
    self:show_frame(math.max(1, self.stage.index + (self.paused and 0 or 1)))
  end
  local fresh = not self.figures or self.figures.last.epoch ~= self.stage.history.epoch
  if fresh or not busy or now() >= self.refresh_due then
    self:refresh()
  end
  if self.notice and now() > self.notice.ends then
    self.notice = nil
  end
  return busy
end

---@return string
function Session:title()
  local parts = { text.line(self.stage.current.scene.name) }
  local sets = self:describe_sets()
  parts[#parts + 1] = sets ~= "" and sets or nil
  parts[#parts + 1] = self.paused and ("(paused at frame %d)"):format(self.stage.index) or nil
  parts[#parts + 1] = self.problem and "(error)" or nil
  return table.concat(parts, " ") .. " - framegate"
end

return session
