-- What `framegate profile` shows below the tree: counts, driver time, memory and set-up.

local bottleneck = require "framegate.output.report.bottleneck"
local breakdown = require "framegate.output.report.breakdown"
local columns = require "framegate.util.columns"
local draw_list = require "framegate.output.report.draw_list"
local format = require "framegate.util.format"
local pass_list = require "framegate.output.report.pass_list"
local shader_list = require "framegate.output.report.shader_list"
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
  local left_out = breakdown.left_out(run, statistic)
  if #names == 0 then
    return left_out
  end
  local rows = { { ("%s (%s)"):format(heading, statistic), table.unpack(names) } }
  for number, section in ipairs(run.sections) do
    rows[number + 1] = { ("  "):rep(section.depth) .. text.line(section.name) }
    for at, name in ipairs(names) do
      rows[number + 1][at + 1] = breakdown.cell(run, section, name, statistic)
    end
  end
  local lines = columns.align(rows, "l" .. ("r"):rep(#names))
  for _, line in ipairs(left_out) do
    table.insert(lines, "  " .. line)
  end
  return lines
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

---@param memory MemoryDocument
---@return string[]
local function resource_table(memory)
  local rows = { { "memory", "live", "peak" } }

  ---@param name string
  ---@param account { bytes: integer, peak: integer }
  local function add(name, account)
    rows[#rows + 1] =
      { name, format.value(account.bytes, "bytes"), format.value(account.peak, "bytes") }
  end
  add("  all resources", memory)
  for _, kind in ipairs(memory.kinds) do
    add("  " .. kind.kind, kind)
    local labels = tables.filter(memory.labels, function(account)
      return account.kind == kind.kind
    end)
    for _, account in ipairs(table.move(labels, 1, LISTED, 1, {})) do
      add("    " .. text.line(account.label), account)
    end
  end
  return columns.align(rows, "lrr")
end

---@param run RunDocument
---@return string[]
local function memory(run)
  local lines = run.memory and resource_table(run.memory) or { "memory" }
  for _, name in ipairs { "memory_driver", "memory_budget" } do
    local figure = run.sections[1].metrics[name]
    if figure then
      lines[#lines + 1] = ("  %s: %s"):format(name, format.value(figure.max, "bytes"))
    else
      lines[#lines + 1] = ("  %s: unavailable: %s"):format(name, text.line(run.unavailable[name]))
    end
  end
  return lines
end

---@param run RunDocument
---@return string[]
local function overview(run)
  local frame = run.sections[1].metrics
  local lines = {}
  if frame.frame_time then
    lines[#lines + 1] = ("frame time: median %s (%.1f fps), p95 %s"):format(
      format.value(frame.frame_time.median, "ms"),
      1000 / frame.frame_time.median,
      format.value(frame.frame_time.p95, "ms")
    )
  end
  if frame.cpu_load then
    local line = "cpu_load " .. format.value(frame.cpu_load.median, "%")
    if frame.cpu_load_scaled then
      line = line
        .. (" (%s scaled by frequency)"):format(format.value(frame.cpu_load_scaled.median, "%"))
    end
    if frame.wait_queue then
      line = line .. ", wait_queue " .. format.value(frame.wait_queue.median, "ms")
    end
    lines[#lines + 1] = line
  end
  if run.setup then
    local line = "set-up " .. wording.setup(run.setup)
    if run.first_frame_ms then
      line = line .. "; first frame " .. format.value(run.first_frame_ms, "ms")
    end
    lines[#lines + 1] = line
  end
  lines[#lines + 1] = bottleneck.sentence(run)
  return lines
end

---@param run RunDocument
---@return string[] paragraphs
function details.render(run)
  local counts = section_table(run, "counts", "max")
  local times = section_table(run, "driver time", "median")
  local paragraphs = {}
  for _, lines in ipairs {
    pass_list.table(run),
    pass_list.to_paste(run),
    draw_list.lines(run),
    shader_list.lines(run),
    counts,
    times,
    costliest_calls(run),
    memory(run),
    overview(run),
  } do
    if lines[1] then
      paragraphs[#paragraphs + 1] = table.concat(lines, "\n")
    end
  end
  return paragraphs
end

return details
