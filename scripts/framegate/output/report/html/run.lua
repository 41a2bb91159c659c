-- The part of the page with all that was measured in one run, under its "Measurements".

local bottleneck = require "framegate.output.report.bottleneck"
local draws = require "framegate.output.report.html.draws"
local format = require "framegate.util.format"
local frames = require "framegate.output.report.html.frames"
local markup = require "framegate.output.report.html.markup"
local pass_list = require "framegate.output.report.pass_list"
local plot = require "framegate.output.report.html.plot"
local sections = require "framegate.output.report.html.sections"
local shader_list = require "framegate.output.report.shader_list"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timeline = require "framegate.output.report.html.timeline"
local wording = require "framegate.results.wording"

local h, panel = markup.element, markup.panel

local run_view = {}

local LISTED = 10

---@param run RunDocument
---@return string?
local function dropped(run)
  local by_reason = {}
  for _, drop in ipairs(run.dropped) do
    by_reason[drop.reason] = by_reason[drop.reason] or {}
    table.insert(by_reason[drop.reason], drop.index)
  end
  local parts = tables.map(tables.keys(by_reason), function(reason)
    local all = by_reason[reason]
    local first = table.concat(all, ", ", 1, math.min(#all, LISTED))
      .. (#all > LISTED and ", …" or "")
    return ("%s: %s (%s)"):format(text.line(reason), text.count(#all, "frame"), first)
  end)
  return parts[1] and table.concat(parts, "; ")
end

---@param run RunDocument
---@return Markup
local function overview(run)
  local frame, setup = run.sections[1].metrics, run.setup
  local tiles = tables.map({ "gpu", "cpu", "script", "frame_time", "cpu_load" }, function(name)
    local summary, unit = frame[name], run.units[name]
    return h("div.tile", {
      h("div.note", name),
      h("b", summary and format.value(summary.median, unit) or "unavailable"),
      summary and h("div.note", "p95 " .. format.value(summary.p95, unit)),
    })
  end)
  local facts = markup.facts {
    { "Frame", h("b", bottleneck.sentence(run)) },
    { "Set-up", setup and wording.setup(setup) },
    {
      "Renderer",
      run.origin and text.line(("%s (%s)"):format(run.origin.renderer, run.origin.api)),
    },
    { "First frame", run.first_frame_ms and format.value(run.first_frame_ms, "ms") },
    { "Warm-up", text.count(run.warmup, "frame") },
    { "Dropped frames", dropped(run) or "none" },
    { "No picture", run.picture_problem and text.line(run.picture_problem) },
  }
  return h("div.overview", {
    h("div", { h("p.note", "Medians over all frames"), h("div.tiles", tiles), facts }),
    markup.picture(run.picture, "the last frame"),
  })
end

---@param run RunDocument
---@return Markup?
local function calls(run)
  local rows = tables.map(table.move(run.calls, 1, LISTED, 1, {}), function(call)
    return {
      text.line(call.name),
      plot.strip(run.calls[1].ms, { { class = "c2", from = 0, to = call.ms } }),
      format.value(call.ms, "ms"),
      format.value(call.count),
      call.count > 0 and ("%.1f µs"):format(1000 * call.ms / call.count),
    }
  end)
  return markup.table({ "call", "", "per frame", "calls", "each" }, "lwrrr", rows)
end

---@param run RunDocument
---@return Content
local function passes(run)
  local rows, pictures = {}, {}
  for _, section in ipairs(run.sections) do
    pictures[#pictures + 1] = markup.picture(section.picture, text.line(section.name))
    tables.append(rows, pass_list.rows(section))
  end
  return rows[1]
    and {
      pictures[1] and h("div.pictures.small", pictures) or "",
      markup.table(pass_list.HEADINGS, "llll", rows),
    }
end

---@param memory MemoryDocument
---@return Content
local function accounts(memory)
  ---@param name Content
  ---@param account { bytes: integer, peak: integer }
  ---@return Content[]
  local function row(name, account)
    return {
      name,
      plot.strip(memory.peak, {
        { class = "c1.faint", from = 0, to = account.peak },
        { class = "c1", from = 0, to = account.bytes },
      }),
      format.value(account.bytes, "bytes"),
      format.value(account.peak, "bytes"),
    }
  end
  local kinds = tables.map(memory.kinds, function(account)
    return row(text.line(account.kind), account)
  end)
  table.insert(kinds, 1, row(h("b", "all resources"), memory))
  local labels = tables.map(memory.labels, function(account)
    return row({ text.line(account.label or ""), " ", h("span.note", account.kind) }, account)
  end)
  local by_label = markup.table({ "label", "", "live", "peak" }, "lwrr", labels)
  return {
    markup.table({ "kind", "", "live", "peak" }, "lwrr", kinds),
    by_label and markup.fold(text.count(#labels, "label"), by_label),
  }
end

---@param run RunDocument
---@return Content
local function shaders(run)
  local statistics = run.shader_statistics
  if not statistics or statistics.problem then
    return nil
  end
  local notes = { shader_list.heading(statistics) }
  tables.append(notes, shader_list.problems(statistics))
  return {
    markup.table(shader_list.HEADINGS, shader_list.ALIGNMENT, shader_list.rows(statistics)) or "",
    tables.map(notes, function(note)
      return h("p.note", note)
    end),
  }
end

---@param run RunDocument
---@return Markup?
local function unavailable(run)
  local reasons = tables.map(tables.keys(run.unavailable), function(name)
    return { text.line(name), text.line(run.unavailable[name]) }
  end)
  return reasons[1] and markup.facts(reasons)
end

---@param run RunDocument
---@param checks Check[] its own
---@return Content
function run_view.render(run, checks)
  if run.origin and run.origin.api == "etl" then
    local metrics = { "memory_driver", "memory_budget" }
    return panel("GPU memory", frames.plot(run, run.sections[1], metrics, checks))
  end
  local memory = frames.plot(run, run.sections[1], { "memory", "memory_driver" }, checks)
  return {
    overview(run),
    panel("Timeline", timeline.render(run)),
    h("div.pair", { frames.render(run, checks) }),
    panel("Sections", sections.times(run)),
    panel("Draws", draws.render(run)),
    panel("Shaders", shaders(run)),
    panel("Passes", passes(run)),
    h("div.pair", {
      panel("Driver time (median)", sections.by_metric(run, "median")),
      panel("Counts (max)", sections.by_metric(run, "max")),
      panel("Memory", run.memory and accounts(run.memory)),
      panel("Memory per frame", memory),
      panel("Costliest driver calls", calls(run)),
      panel("Unavailable metrics", unavailable(run)),
    }),
  }
end

return run_view
