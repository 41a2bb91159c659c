-- `framegate doctor`: runs the timer check alone, shows its figures, and gives advice.

local advice = require "framegate.cli.advice"
local columns = require "framegate.util.columns"
local device_options = require "framegate.cli.options.device"
local format = require "framegate.util.format"
local native = require "framegate.native"
local supervisor_setup = require "framegate.cli.supervisor_setup"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_verdict = require "framegate.results.timer_verdict"
local vulkan_check = require "framegate.measure.vulkan_check"

local command = {
  summary = "Check the device and its timer, and say what to do about any fault.",
  configure = device_options.add_all,
}

---@param ms number?
---@return string
local function microseconds(ms)
  return ms and ("%.1f us"):format(ms * 1000) or "-"
end

---A ratio may be to the quickest round's true time, so that is shown where it is not the usual one.
---@param load { reference_ms: number, quickest_ms: number? }
---@return string
local function true_time(load)
  local usual = format.value(load.reference_ms, "ms")
  if load.quickest_ms and load.quickest_ms < 0.95 * load.reference_ms then
    return ("%s to %s"):format(format.value(load.quickest_ms, "ms"), usual)
  end
  return usual
end

---@param check TimerCheck
---@return string[]
local function table_of(check)
  local rows = { { "timer check", "true time", "async", "", "serial", "" } }
  local costs = { "CPU cost of a boundary", "" }
  local errors, shortest = { "error of a section", "" }, { "shortest section, to 5%", "" }
  for index, load in ipairs(check.loads) do
    rows[index + 1] = { "  " .. load.name, true_time(load) }
  end
  for _, mode in ipairs { "async", "serial" } do
    local result = check.modes[mode]
    for index = 1, #check.loads do
      local ratio = result.ratios[index]
      table.insert(rows[index + 1], ratio and format.value(result.ms[index], "ms") or "dropped")
      table.insert(rows[index + 1], ratio and ("x%.2f"):format(ratio) or "")
    end
    local shortest_ms = result.error_ms and timer_verdict.shortest(result.error_ms, mode)
    tables.append(costs, { microseconds(result.boundary_ms), "" })
    tables.append(errors, { microseconds(result.error_ms), "" })
    tables.append(shortest, { microseconds(shortest_ms), "" })
  end
  tables.append(rows, { costs, errors, shortest })
  local lines = columns.align(rows, "lrrlrl")
  table.insert(
    lines,
    "Times are medians. A ratio compares each round with its own true time, or with the quickest."
  )
  return lines
end

---@param screen Console
---@param check TimerCheck
---@param device Device
---@return boolean trusted
local function show_check(screen, check, device)
  screen:line(("timestamps: %d bits\n"):format(device.timer_bits))
  if check.modes then
    screen:line(table.concat(table_of(check), "\n") .. "\n")
  end
  local trusted = true
  for _, work in ipairs { "draw", "compute" } do
    local verdict = "auto uses " .. tostring(check[work])
    if work == "compute" and not device.compute then
      verdict = "this device has none" .. (device.api == "gl" and "; it needs OpenGL 4.3" or "")
    elseif not check[work] then
      trusted = false
      verdict = "GPU time is unavailable: "
        .. timer_verdict.why_untrusted(check, "none", work == "compute")
    end
    screen:line(work .. ": " .. verdict)
  end
  if check.overlaps then
    screen:line "Small draws run side by side here, so a section may read less than it takes alone."
  end
  if not trusted then
    screen:line "Counts and CPU times still work. If other programs were busy, stop them and try again."
  end
  return trusted
end

---The check as engines on Vulkan get it. It has no bearing on the exit status.
---@param screen Console
local function show_vulkan(screen)
  local devices, problem = vulkan_check.all()
  if problem then
    screen:line("\nVulkan: not checked: " .. text.line(problem))
  end
  for _, device in ipairs(devices) do
    screen:line("\n" .. text.line(("%s on %s"):format(device.version, device.renderer)))
    local check = device.check
    if check then
      local mode = timer_verdict.mode_for_any_work(check)
      screen:line("\n" .. table.concat(table_of(check), "\n") .. "\n")
      screen:line(
        mode and "engines: auto uses " .. mode
          or "engines: GPU time is unavailable: neither mode agrees with known work"
      )
    else
      screen:line("not checked: " .. text.line(device.problem --[[@as string]]))
    end
  end
end

function command.run(arguments)
  local supervisor = supervisor_setup.new(arguments)
  local screen = supervisor.console
  screen:line("framegate " .. native.version)
  local worker <close> = supervisor:start_worker()
  local stop, check = supervisor:ask(worker, "check_timer")
  local device = supervisor.invocation.device
  if stop then
    screen:problem {
      status = stop.status,
      message = stop.message:gsub("; `framegate doctor` has advice", ""),
    }
  end
  local trusted = not stop and device and show_check(screen, check, device)
  show_vulkan(screen)
  if not device or device.software then
    screen:line(device and "\nTo measure on a GPU:" or "\nTo get a device:")
    for _, line in ipairs(advice.for_machine(supervisor.settings, device ~= nil)) do
      screen:line("- " .. line)
    end
  end
  local lacks_gpu = arguments.require_gpu and device and device.software
  if not trusted or lacks_gpu then
    return 3
  end
  return 0
end

return command
