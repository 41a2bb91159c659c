-- Writes the self-test's report, machine.md, from the results in the folder that RESULTS names. It
-- is a test file because a bare runner has no other Lua. It opens no device, so it works after a crash.

local check_wording = require "framegate.results.check_wording"
local fg = require "framegate"
local files = require "framegate.util.files"
local format = require "framegate.util.format"
local markup = require "framegate.output.report.markdown.markup"
local native = require "framegate.native"
local results = require "framegate.results"
local tables = require "framegate.util.tables"
local wording = require "framegate.results.wording"

local MOST_FAILURES = 10

local function first_match(path, pattern)
  local file <close> = io.open(path)
  return file and file:read("a"):match(pattern) or "unknown"
end

local function describe_driver(device)
  if not device then
    return "Driver: no device could be opened"
  end
  return ("Driver: %s, %s, from %s; timestamps of %d bits%s"):format(
    markup.code(device.renderer),
    markup.code(wording.version(device)),
    markup.code(device.vendor),
    device.timer_bits,
    device.software and "; **a software renderer, not a GPU**" or ""
  )
end

local function facts(document)
  local invocation = document.invocations[1]
  local lines = {
    ("framegate %s: %s, in %.0f s"):format(
      invocation.version,
      wording.headline(document),
      invocation.seconds
    ),
    ("Linux %s, on %s"):format(
      markup.code(first_match("/proc/sys/kernel/osrelease", "[^\n]+")),
      markup.code(first_match("/proc/cpuinfo", "model name%s*: ([^\n]+)"))
    ),
  }
  table.insert(lines, describe_driver(invocation.device))
  return lines
end

local function describe_clocks(clocks)
  local throttled = clocks.throttled
    and clocks.throttled[1]
    and table.concat(clocks.throttled, ", ")
  local text = ("%d MHz, memory %d MHz"):format(clocks.graphics_mhz, clocks.memory_mhz)
  return throttled and ("%s (%s)"):format(text, throttled) or text
end

--- What the driver and the kernel told about a run.
local function readings(run)
  local memory, unavailable = run.driver_memory or {}, run.unavailable or {}
  local clocks, wide = memory.clocks, memory.device_wide
  local function source(name, reason)
    return reason and "none: " .. markup.code(reason) or name
  end
  local gpu_clocks, device_wide = "none: only NVML gives them", "none"
  if clocks then
    gpu_clocks = describe_clocks(clocks.before) .. ", then " .. describe_clocks(clocks.after)
  end
  if wide then
    device_wide = markup.code(wide.extension)
      .. ", "
      .. format.value(wide.free_before, "bytes")
      .. " free"
  end
  return {
    "GPU clocks: " .. gpu_clocks,
    "CPU frequency: " .. source("cpufreq", unavailable.cpu_load_scaled),
    "Memory of the process: " .. source(memory.source or "none", unavailable.memory_driver),
    "Memory of the device: " .. device_wide,
  }
end

local function why_not_passed(test)
  local failed = tables.filter(test.checks, function(check)
    return check.status ~= "passed"
  end)
  local reason = test.stop and wording.stop(test.stop)
    or failed[1] and check_wording.line(failed[1])
  return markup.code(reason or test.status)
end

--- The first few that did not pass, benchmarks aside.
local function list_failures(document)
  local failures = tables.filter_map(document.tests, function(test)
    if
      test.file ~= "bench/machine.lua"
      and test.status ~= "passed"
      and test.status ~= "skipped"
    then
      return markup.code(wording.place(test)) .. " " .. why_not_passed(test)
    end
  end)
  return table.move(failures, 1, math.min(#failures, MOST_FAILURES), 1, {})
end

local function render_vulkan(document)
  local device = document.invocations[1].device
  local lines = { "They did not run" }
  if device then
    lines = { wording.headline(document), describe_driver(device) }
  end
  for _, problem in ipairs(results.problems(document)) do
    table.insert(lines, markup.code(wording.stop(problem)))
  end
  tables.append(lines, list_failures(document))
  return "## The tests on Vulkan\n\n" .. markup.list(lines)
end

local function render(document)
  local parts = { "# framegate self-test\n\n", markup.list(facts(document)) }
  local failures = list_failures(document)
  local problems = tables.map(results.problems(document), function(problem)
    return markup.code(wording.stop(problem))
  end)
  if problems[1] then
    table.insert(parts, "## Problems outside the tests\n\n" .. markup.list(problems))
  end
  for _, test in ipairs(document.tests) do
    if test.file == "bench/machine.lua" then
      local printed = (test.output or ""):match "^%s*(.-)%s*$"
      table.insert(parts, ("## %s\n\n%s"):format(test.name, printed:gsub(".$", "%0\n\n")))
      if test.status ~= "passed" then
        table.insert(parts, ("**%s:** %s\n\n"):format(test.status, why_not_passed(test)))
      elseif test.name == "Clocks and memory" then
        table.insert(parts, markup.list(readings(test.runs[1])))
      end
    end
  end
  if failures[1] then
    table.insert(parts, "## The first tests that did not pass\n\n" .. markup.list(failures))
  end
  return table.concat(parts)
end

fg.test("writes the report", function()
  local folder = assert(os.getenv "RESULTS", "RESULTS must name a folder with results.json")
  local document = native.json.decode(assert(files.read(folder .. "/results.json", 1 << 30)))
  local on_vulkan = files.read(folder .. "/vulkan/results.json", 1 << 30)
  local report = render(document)
    .. (on_vulkan and render_vulkan(native.json.decode(on_vulkan)) or "")
  assert(files.write(folder .. "/machine.md", report))
end)
