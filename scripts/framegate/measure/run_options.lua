-- The options of a run: their rules, their defaults, and the command line's last word.

local apis = require "framegate.results.apis"
local chips = require "framegate.results.chips"
local errors = require "framegate.util.errors"
local options = require "framegate.util.options"

local run_options = {}

run_options.WARMUP, run_options.WARMUP_SECONDS = 10, 0.2

local DEFAULT_FRAMES = 120
local FRAMES = options.integer(1, 10000000)

run_options.rules = {
  frames = {
    expects = FRAMES.expects .. ' (or for a program, "all")',
    accepts = function(value)
      return value == "all" or FRAMES.accepts(value)
    end,
  },
  warmup = options.integer(0, 10000000),
  size = options.array("{ width, height }, in whole pixels", options.integer(1, (1 << 31) - 1), 2),
  timer = options.choice { "auto", "async", "serial" },
  api = options.choice(apis.ALL),
  pipeline = options.boolean,
  draws = options.boolean,
  compile_for = chips.rule,
  name = options.name,
  against = {
    expects = 'false, or a table of limits such as { post = "+10%" }',
    accepts = function(value)
      return type(value) == "boolean" or type(value) == "table"
    end,
  },
}

---@alias DrawsAt { frame: integer, frames: integer } the first, and how many in a row will do

---@class RunPlan
---@field name string
---@field frames integer
---@field to_exit boolean? a program is measured until it exits, and `frames` only guides the progress bar
---@field warmup integer? nil: the default frames, and a least time
---@field size integer[]
---@field sized boolean? the size was asked for
---@field timer string
---@field api Api of a scene
---@field mode string? the boundary mode, where another run has already decided it
---@field pipeline boolean
---@field draws boolean? also time each draw and dispatch, in extra frames
---@field draws_at DrawsAt? with `draws`: the frames whose draws are wanted, and nothing else of the run
---@field compile_for (string|false)? the chip for shader statistics
---@field all_shaders boolean? they are also wanted of a scene's shaders that no frame uses
---@field picture_at integer? in turns: the measured frame whose picture a program gives
---@field has_own_process boolean? in turns: the other side runs in another

---@param work { name: string, has_end: boolean?, on: function? } a workload
---@param own fg.RunOptions already checked
---@param settings Settings
---@return RunPlan
function run_options.make_plan(work, own, settings)
  local size = settings.size or own.size or { 1280, 720 }
  local warmup = settings.warmup or own.warmup
  local frames = settings.frames or own.frames or DEFAULT_FRAMES
  local to_exit = frames == "all"
  if to_exit and not work.has_end then
    errors.raise('frames = "all" is for programs; the scene %s never ends', work.name)
  elseif to_exit then
    frames = DEFAULT_FRAMES
  end
  if own.api and not work.on then
    errors.raise("api is for scenes; %s chooses its own", work.name)
  end
  return {
    name = own.name or work.name,
    frames = math.floor(frames --[[@as number]]),
    to_exit = to_exit,
    sized = (settings.size or own.size) ~= nil,
    warmup = warmup and math.floor(warmup),
    size = { math.floor(size[1]), math.floor(size[2]) },
    timer = settings.timer or own.timer or "auto",
    api = settings.api or own.api or apis.DEFAULT,
    pipeline = settings.pipeline or own.pipeline or false,
    draws = settings.draws or own.draws or false,
    compile_for = settings.compile_for or own.compile_for,
    all_shaders = settings.all_shaders,
  }
end

---@param typed string such as "1920x1080"
---@return integer[]?
function run_options.parse_size(typed)
  local width, height = typed:gsub("×", "x"):match "^%s*(%d+)%s*[xX]%s*(%d+)%s*$"
  local size = { tonumber(width), tonumber(height) }
  return run_options.rules.size.accepts(size) and size or nil
end

return run_options
