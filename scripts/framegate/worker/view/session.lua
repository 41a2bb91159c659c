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
local picture = require "framegate.results.picture"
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
---@field driver_memory MemoryMonitor
---@field problem Stop? why the files on disk are not what is running
---@field stopped_by Stop? the last error of a frame, if no earlier version was left to run
---@field warnings string[] from the scene's setup
---@field notice { text: string, bad: boolean?, ends: number }?
---@field queued Sets? changes that are not yet set up
---@field paused boolean
---@field paced boolean whether it keeps to 60 frames a second
---@field frames_due integer frames to measure though paused
---@field measured integer frames so far
---@field refresh_due number when to work out the figures again
---@field file_check_due number when to look for saved files
---@field memory_due number when to read the driver's memory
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
    frames_due = 0,
    measured = 0,
    refresh_due = 0,
    file_check_due = 0,
    memory_due = 0,
    metric = "gpu",
    focus = "frame",
    folded = {},
    scroll = 0,
    selected = first_to_step(stage.current.scene),
  }, Session)
end

---Shows a notice in the window for a few seconds.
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

---Shows an error until a reload cures it. Only a lost device ends the viewer.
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
  local warnings = version.run and version.run.running.warnings or {}
  for _, warning in ipairs(warnings) do
    if not tables.find(self.warnings, warning) then
      print("warning: " .. text.line(warning))
    end
  end
  self.frames_due = FRAMES_WHILE_PAUSED
  self.warnings = warnings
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
  if now() >= self.file_check_due then
    local saved = self.stage.files:take_changes()
    if saved[1] then
      self:reload(table.concat(saved, ", "))
    end
    self.file_check_due = now() + file_changes.INTERVAL
  end
end

---@return string? name of the selected parameter
function Session:selection()
  local names = parameters.names(self.stage.current.scene)
  return names[math.min(self.selected, #names)]
end

---A parameter's value as text, counting changes that are still queued.
---@param name string
---@return string
function Session:value_of(name)
  local version = self.stage.current
  return (self.queued or {})[name] or version.sets[name] or tostring(version.scene.params[name])
end

---@return string
function Session:describe_sets()
  return wording.params(self.stage.current.sets)
end

---Sets the scene up again. If that fails, it says so, and the running version stays.
---@param sets Sets
---@param label string
---@param size integer[]?
function Session:change(sets, label, size)
  local stop = self.stage:change(sets, label, size)
  if not stop then
    if self.problem == self.stopped_by then
      self.problem = nil -- the scene runs again; an error in the files on disk would still stand
    end
    return self:changed()
  elseif native.device.lost() then
    errors.rethrow(stop)
  end
  local message = ("%s was refused: %s"):format(label, stop.message)
  self:say(message, true)
  io.stderr:write(text.lines(message) .. "\n")
end

---A held key repeats faster than a scene is set up, so changes add up until `apply_queued`.
---@param changes Sets
function Session:queue(changes)
  self.queued = tables.merge(self.queued or {}, changes)
end

function Session:apply_queued()
  local queued = self.queued
  self.queued = nil
  if queued then
    self:change(tables.merge(self.stage.current.sets, queued), wording.params(queued))
  end
end

---Changes the parameters that follow the mouse: at once if the scene allows, or else by a new setup.
---@param changes table<string, number> those that the scene does not have are ignored
function Session:set_mouse_params(changes)
  local sets = {}
  for name, value in pairs(changes) do
    if parameters.follows_mouse(self.stage.current.scene, name) then
      local typed = parameters.format(name, value)
      if typed ~= self:value_of(name) then
        sets[name] = typed
      end
    end
  end
  if not next(sets) then
    return
  end
  if not self.queued and self.stage:change_in_place(sets) then
    self:changed()
  else
    self:queue(sets)
  end
end

---@param direction 1|-1
---@param doubling boolean?
function Session:step_parameter(direction, doubling)
  local name = self:selection()
  local scene = self.stage.current.scene
  if not name then
    return self:say "this scene has no parameters"
  end
  local typed = parameters.step(name, self:value_of(name), scene.params[name], direction, doubling)
  if not typed then
    self:say(("press Enter to type a value for %s"):format(name))
  elseif parameters.follows_mouse(scene, name) then
    self:set_mouse_params { [name] = tonumber(typed) or 0 }
  else
    self:queue { [name] = typed }
  end
end

---Pinned figures are what the overlay shows later ones as a change from.
function Session:toggle_pin()
  if self.pinned then
    self.pinned = nil
    return self:say "unpinned"
  end
  self:refresh()
  self.pinned, self.pinned_label = self.figures, self:describe_sets()
  self:say(self.pinned and "pinned; now change something" or "there is nothing to pin yet")
end

---Saves a source's picture, under a name that no file has yet.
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

---Works out the figures again. Until a change has had a frame, the figures from before it stand.
function Session:refresh()
  local began = now()
  local frames = self.stage.history:window()
  local run = self.stage.current.run
  local last_counted = self.figures and self.figures.last
  if not run then
    self.figures = nil
  elseif #frames > 0 and frames[#frames] ~= last_counted then
    self.figures = figures.new(frames, self.limits)
    self.memory = costs.of_memory(run.running.source:accounts(), frames[#frames].samples)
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
  if not self.stage.current.run then
    self.stage.index = index -- the error may belong to the frame where it stopped
    return self:change(self.stage.current.sets, "frame " .. index)
  end
  local stop = self.stage:step(index)
  self.measured = self.measured + 1
  if stop then
    self:fail(stop)
    if self.stage.current.run then
      self.stopped_by = nil -- an earlier version took over
    else
      self.stopped_by = stop
    end
    self:changed()
  end
end

---@param index integer
function Session:pause_at(index)
  self.paused = true
  self.frames_due = 0
  self:show_frame(math.max(1, index))
end

---Measures the next frame, if there is one to measure.
---@return boolean busy
function Session:advance()
  local busy = self.stage.current.run ~= nil and (not self.paused or self.frames_due > 0)
  if busy then
    self.frames_due = math.max(0, self.frames_due - 1)
    self:show_frame(math.max(1, self.stage.index + (self.paused and 0 or 1)))
  end
  local outdated = not self.figures or self.figures.last.epoch ~= self.stage.history.epoch
  if outdated or not busy or now() >= self.refresh_due then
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
  if sets ~= "" then
    parts[#parts + 1] = sets
  end
  if self.paused then
    parts[#parts + 1] = ("(paused at frame %d)"):format(self.stage.index)
  end
  if self.problem then
    parts[#parts + 1] = "(error)"
  end
  return table.concat(parts, " ") .. " - framegate"
end

return session
