-- The loop of `framegate view`, in a worker: input, one measured frame, and then the overlay.
--
-- controls.lua turns input into calls on the session (session.lua), which holds the viewer's state.
-- The session's stage (stage.lua) runs the scene and reloads it. overlay/ draws the window.

local context = require "framegate.measure.context"
local controls = require "framegate.worker.view.controls"
local errors = require "framegate.util.errors"
local figures = require "framegate.worker.view.figures"
local native = require "framegate.native"
local overlays = require "framegate.worker.view.overlay"
local picture = require "framegate.results.picture"
local run_options = require "framegate.measure.run_options"
local scene_run = require "framegate.measure.scene.scene_run"
local scenes = require "framegate.scene"
local sessions = require "framegate.worker.view.session"
local stages = require "framegate.worker.view.stage"

local now, window = native.system.now, native.window

local view = {}

local FRAME_SECONDS, IDLE_REDRAW_SECONDS = 1 / 60, 0.25

---@class ViewRequest
---@field scene string
---@field budget table?
---@field frames integer? after which to close
---@field image string? for the last picture of the window
---@field seconds number that the scene may take to start

---@param session ViewSession
---@param overlay Overlay
---@param frames integer?
local function loop(session, overlay, frames)
  local title
  local frame_due, redraw_due = now(), 0
  repeat
    local events, closed = window.poll()
    controls.handle(session, overlay, events)
    session:reload_if_saved()
    local busy = session:advance()
    if busy or events[1] or now() >= redraw_due then
      overlay:draw(session)
      window.present(overlay.source)
      redraw_due = now() + IDLE_REDRAW_SECONDS
    end
    if title ~= session:title() then
      title = session:title()
      window.set_title(title)
    end
    frame_due = math.max(frame_due + FRAME_SECONDS, now())
    if session.paced or not busy then
      native.system.sleep(frame_due - now())
    else
      frame_due = now()
    end
    local done = frames and (session.measured >= frames or not session.stage.current.run)
  until closed or session.closing or done
end

---@param request ViewRequest
---@return { checks: Check[], mistakes: string[], broken: boolean, cut_short: boolean }
function view.run(request)
  scene_run.prepare()
  local placeholder = scenes.new { frame = function() end } -- a plan takes only its name
  local plan = run_options.make_plan(placeholder, {}, context.settings)
  local opened, stop = stages.open(request.scene, context.settings.set, plan, request.seconds)
  if stop then
    errors.rethrow(stop)
  end
  local stage <close> = opened --[[@as Stage]]
  local session = sessions.new(stage, request.budget)
  if request.frames and request.budget then
    stage.history:keep_all() -- the budgets decide the exit status, so they must see every frame
  end

  window.set_title(session:title())
  window.show(overlays.window_size(plan.size))
  window.set_vsync(true)
  session:changed()
  local overlay <close> = overlays.new()
  loop(session, overlay, request.frames)

  session:refresh()
  if request.image then
    overlay:draw(session)
    local last = { rgb = overlay.source:picture(), width = overlay.width, height = overlay.height }
    picture.save(last, request.image)
  end
  local last = session.figures or { checks = {}, mistakes = {} }
  if stage.current.run and (stage.history.all or {})[1] then
    last = figures.new(stage.history.all, request.budget)
  end
  return {
    checks = last.checks,
    mistakes = last.mistakes,
    broken = not stage.current.run,
    cut_short = session.measured < (request.frames or 0),
  }
end

return view
