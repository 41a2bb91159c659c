-- A worker as one side of --against. It runs a test only to reach one of its runs, and from there on
-- makes that run's frames at the supervisor's request.

local files = require "framegate.util.files"
local native = require "framegate.native"
local run_document = require "framegate.results.run_document"
local side = require "framegate.measure.scene.side"
local tables = require "framegate.util.tables"

local serving = {}

---@class Wanted
---@field name string
---@field params table<string, any>
---@field size integer[]?
---@field occurrence integer among runs that share all of that
---@field mode string
---@field metrics string[]
---@field rehearse boolean? whether the test's other runs may be cut short

---@type Wanted?
serving.wanted = nil

---Takes over the process, and does not return.
---@type fun(opened: Side)
serving.take_over = nil

---The real paths of the users' files that this side has read.
---@type table<string, boolean>
serving.files = {}

function serving.note_reads()
  files.listen(function(path)
    local real = native.system.real_path(path)
    if real and not real:match "^/proc/" and not real:match "^/sys/" then
      serving.files[real] = true
    end
  end)
end

local matches = 0

---Every run that could be paired comes by here first.
---@param scene fg.Scene
---@param plan RunPlan
function serving.offer(scene, plan)
  local wanted = serving.wanted
  if not wanted then
    return
  end
  local key =
    run_document.key(plan.name, run_document.params(scene.params), wanted.size and plan.size)
  if key ~= run_document.key(wanted.name, wanted.params, wanted.size) then
    return
  end
  matches = matches + 1
  if matches == wanted.occurrence then
    serving.take_over(side.open(scene, tables.merge(plan, { mode = wanted.mode }), wanted.metrics))
  end
end

---The plan for a run that merely stands between the test's start and the wanted one.
---@param plan RunPlan
---@return RunPlan
function serving.shorten(plan)
  local rehearsing = serving.wanted and serving.wanted.rehearse
  return rehearsing
      and tables.merge(plan, { frames = math.min(plan.frames, 2), warmup = 0, to_exit = false })
    or plan
end

return serving
