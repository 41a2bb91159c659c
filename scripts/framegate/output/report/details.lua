-- What `framegate profile` shows below the tree: counts, driver time, memory and set-up.

local bottleneck = require "framegate.output.report.bottleneck"
local breakdown = require "framegate.output.report.breakdown"
local columns = require "framegate.util.columns"
local format = require "framegate.util.format"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local details = {}

local LISTED = 5

---@param run RunDocument
---@param heading string
---@param statistic "median"|"max"
---@return string[]
local function section_table(run, heading, statistic)
  local names = breakdown.metrics(run, statistic)
  local rows = { { ("%s (%s)"):format(heading, statistic), table.unpack(names) } }
  for number, section in ipairs(run.sections) do
    rows[number + 1] = { ("  "):rep(section.depth) .. text.line(section.name) }
    for at, name in ipairs(names) do
      rows[number + 1][at + 1] = breakdown.cell(run, section, name, statistic)
    end
  end
  return names[1] and columns.align(rows, "l" .. ("r"):rep(#names)) or {}
end

---@param run RunDocument
---@return string[]
local function costliest_calls(run)
  local rows = { { "costliest calls", "mean per frame", "calls", "each" } }
  for _, call in ipairs(table.move(run.calls, 1, LISTED, 1, {})) do
    rows[#rows + 1] = {
      "  " .. call.name,
      format.value(call.ms, "ms"),
      format.value(call.count),
      ("%.1f us"):format(1000 * call.ms / call.count),
    }
  end
  return run.calls[1] and columns.align(rows, "lrrr") or {}
end

---@param run RunDocument
---@return string[]
local function memory(run)
  local rows = { { "memory", "live", "peak" } }

  ---@param name string
  ---@param account { bytes: integer, peak: integer }
  local function add(name, account)
    rows[#rows + 1] =
      { name, format.value(account.bytes, "bytes"), format.value(account.peak, "bytes") }
  end
  if run.memory then
    add("  all resources", run.memory)
  end
  for _, kind in ipairs(run.memory and run.memory.kinds or {}) do
    add("  " .. kind.kind, kind)
    local labels = tables.map(run.memory.labels, function(account)
      return account.kind == kind.kind and account or nil
    end)
    for _, account in ipairs(table.move(labels, 1, LISTED, 1, {})) do
      add("    " .. text.line(account.label), account)
    end
  end
  local lines = run.memory and columns.align(rows, "lrr") or { "memory" }
  for _, name in ipairs { "memory_driver", "memory_budget" } do
    local figure = run.sections[1].metrics[name]
    lines[#lines + 1] = ("  %s: %s"):format(
      name,
      figure and format.value(figure.max, "bytes")
        or "unavailable: " .. text.line(run.unavailable[name])
    )
  end
  return lines
end

---@param run RunDocument
---@return string[]
local function overview(run)
  local frame, setup = run.sections[1].metrics, run.setup
  local scaled = frame.cpu_load_scaled
    and (" (%s scaled by frequency)"):format(format.value(frame.cpu_load_scaled.median, "%"))
  local first = run.first_frame_ms and "; first frame " .. format.value(run.first_frame_ms, "ms")
  local lines = {}
  lines[#lines + 1] = frame.frame_time
    and ("frame time: median %s (%.1f fps), p95 %s"):format(
      format.value(frame.frame_time.median, "ms"),
      1000 / frame.frame_time.median,
      format.value(frame.frame_time.p95, "ms")
    )
  lines[#lines + 1] = frame.cpu_load
    and ("cpu_load %s%s%s"):format(
      format.value(frame.cpu_load.median, "%"),
      scaled or "",
      frame.wait_queue and ", wait_queue " .. format.value(frame.wait_queue.median, "ms") or ""
    )
  lines[#lines + 1] = setup and "set-up " .. wording.setup(setup) .. (first or "")
  lines[#lines + 1] = bottleneck.sentence(run)
  return lines
end

---@param run RunDocument
---@return string[] paragraphs
function details.render(run)
  local counts = section_table(run, "counts", "max")
  local times = section_table(run, "driver time", "median")
  return tables.map(
    { counts, times, costliest_calls(run), memory(run), overview(run) },
    function(lines)
      return lines[1] and table.concat(lines, "\n")
    end
  )
end

return details
