-- The left panel: what is running, its frame's time, the graph and the tree.

local apis = require "framegate.results.apis"
local device = require "framegate.measure.device"
local figures = require "framegate.worker.view.figures"
local format = require "framegate.util.format"
local graph = require "framegate.worker.view.overlay.graph"
local metrics = require "framegate.results.metrics"
local pens = require "framegate.worker.view.overlay.pen"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local tree = require "framegate.worker.view.overlay.tree"

local COLORS, ROW, PADDING, MARGIN = pens.COLORS, pens.ROW, pens.PADDING, pens.MARGIN

local timing = {}

timing.ROOM = graph.WIDTH + 2 * (PADDING + MARGIN)

local LEFT, GRAPH_TOP = MARGIN + PADDING, MARGIN + 68
local NOTE_HEIGHT, HINT_ROOM = 15, 44

---The figures to show: of the frame under the pointer, or else of the latest ones.
---@param pen Pen
---@param session ViewSession
---@return Figures? shown
---@return PastFrame? pointed_at
function timing.choose(pen, session)
  local x, y = pen.pointer.x - LEFT, pen.pointer.y - GRAPH_TOP
  local frame = session.figures and graph.frame_at(session.stage.history.frames, x, y)
  if frame then
    return figures.new({ frame }, session.limits), frame
  end
  return session.figures
end

---@param session ViewSession
---@param shown Figures
---@return string[] reasons to doubt the figures, or why there are none
local function warnings_of(session, shown)
  local version = session.stage.current
  local dropped = session.stage.history.dropped
  local why_untrusted = version.run
    and version.run.timing.forced
    and version.run:timer_findings().untrusted
  local list = {}
  if shown.data.unavailable.gpu then
    list[1] = "gpu is unavailable: " .. shown.data.unavailable.gpu
  elseif why_untrusted then
    list[1] = "the timer was forced, but " .. why_untrusted
  end
  if dropped > 0 then
    list[#list + 1] = "the timer voided " .. text.count(dropped, "frame")
  end
  tables.append(list, session.warnings)
  return list
end

---@param pen Pen
---@param session ViewSession
---@param shown Figures
---@param focus Section
---@param pointed_at PastFrame?
local function draw_heading(pen, session, shown, focus, pointed_at)
  local version = session.stage.current
  local metric = metrics.find(session.metric) --[[@as Metric]]
  local right, top = LEFT + graph.WIDTH, MARGIN + 9
  local figure = shown:get(focus.path, metric.name)
  local _, failed = shown:limit(focus.path, metric.name)
  local taken =
    pen:text(figure and format.value(figure.value, metric.unit) or "?", right, top - 3, {
      size = 22,
      bold = true,
      align = "right",
      color = failed and COLORS.bad or COLORS.text,
    })
  pen:text(
    version.scene.name,
    LEFT,
    top,
    { size = 16, bold = true, width = graph.WIDTH - taken - 12 }
  )

  local over
  if pointed_at then
    over = ("in frame %d"):format(pointed_at.index)
  else
    local frames = text.count(shown.data.frames, "frame")
    over = ("%s of %s"):format(metrics.default_statistic(metric), frames)
  end
  local small = { size = 11, color = COLORS.dim, width = 220 }
  local aside =
    { size = 11, color = pointed_at and COLORS.accent or COLORS.dim, align = "right", width = 200 }
  pen:text(section_paths.short(focus.path) .. " " .. metric.name, right, top + 25, aside)
  pen:text(over, right, top + 39, aside)
  local size = version.plan.size
  local mode = version.run and version.run.mode
  pen:text(
    ("%d×%d · timer %s · frame %d"):format(size[1], size[2], mode, session.stage.index),
    LEFT,
    top + 25,
    small
  )
  local in_use = device.get()
  local renderer = apis.qualify((in_use.renderer:gsub(" %(.*", "")), in_use)
  if in_use.software then
    renderer = renderer .. (in_use.api == "gl" and " · software, not a GPU" or " · not a GPU")
    small.color = COLORS.warning
  end
  pen:text(renderer, LEFT, top + 39, small)
end

---@param pen Pen
---@param session ViewSession
---@param shown Figures
---@param pointed_at PastFrame?
function timing.draw(pen, session, shown, pointed_at)
  local metric = metrics.find(session.metric) --[[@as Metric]]
  local focus = shown.data.by_path[session.focus] or shown.data.sections[1]
  local notes = pen:wrap(table.concat(warnings_of(session, shown), "\n"), graph.WIDTH, 4)
  local tree_top = GRAPH_TOP + graph.HEIGHT + 6 + #notes * NOTE_HEIGHT
  local rows = tree.rows(session, shown, focus)
  local visible =
    math.max(1, math.min(#rows, math.floor((pen.height - tree_top - HINT_ROOM) / ROW) - 2))
  pen:panel(MARGIN, MARGIN, graph.WIDTH + 2 * PADDING, tree_top + (visible + 1) * ROW + 8 - MARGIN)
  draw_heading(pen, session, shown, focus, pointed_at)

  local frames = session.stage.history.frames
  pen:region(LEFT, GRAPH_TOP, graph.WIDTH, graph.HEIGHT, function(x, y)
    local frame = graph.frame_at(frames, x - LEFT, y - GRAPH_TOP)
    if frame then
      session:pause_at(frame.index)
    end
  end)
  local limit, failed = shown:limit(focus.path, metric.name)
  local pinned = session.pinned and session.pinned:get(focus.path, metric.name)
  graph.draw(pen, {
    frames = frames,
    focus = focus,
    metric = metric,
    limit = limit,
    failed = failed,
    pinned = pinned and pinned.value,
    pointed_at = pointed_at,
  }, LEFT, GRAPH_TOP)
  for at, note in ipairs(notes) do
    pen:text(note, LEFT, tree_top - (#notes - at + 1) * NOTE_HEIGHT, { color = COLORS.warning })
  end
  local subject = {
    latest = pointed_at or frames[#frames],
    session = session,
    shown = shown,
    metric = metric,
    focus = focus,
    rows = rows,
    visible = visible,
  }
  tree.draw(pen, subject, LEFT, tree_top)
end

return timing
