-- Says why a program gave too few frames: how far it got, the likely cause, and its last output.

local program = require "framegate.measure.program"
local program_faults = require "framegate.results.program_faults"
local section_paths = require "framegate.results.section_paths"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local failure_report = {}

local SHOWN_LINES, SHOWN_ERRORS = 12, 3

---@param ending string? the reaper's line
---@return string
function failure_report.ending(ending)
  local kind, detail = (ending or ""):match "^(%a+) (.*)"
  if kind == "error" then
    return "could not start: " .. detail
  elseif kind == "signal" then
    return ("crashed (signal %s)"):format((detail:gsub(" ", ", ", 1)))
  end
  return kind and "exited with status " .. detail or "was killed"
end

-- Mesa says this of a variable that the runner set.
local OUR_OWN_NOISE = "^ATTENTION: default value of option vblank_mode overridden"

local API_OF_DELIMITER =
  { glFinish = "context", glFlush = "context", submit = "vulkan", wait = "vulkan" }
local NEITHER_API = "not an OpenGL or Vulkan program"

---@param hints table<string, boolean> what the program was seen to do
---@param delimiter string
---@return string
local function why_no_delimiter(hints, delimiter)
  local cause
  -- GLFW swaps once by itself, so one frame may still mean the wrong delimiter.
  if hints[delimiter] then
    cause = "it made only one frame, and measuring begins at the end of the first"
  elseif hints.context and API_OF_DELIMITER[delimiter] ~= "vulkan" then
    local verb = delimiter == "swap" and "swaps" or "calls " .. delimiter
    cause = "it made an OpenGL context, but never " .. verb
  elseif hints.vulkan and API_OF_DELIMITER[delimiter] ~= "context" then
    local verb = delimiter == "swap" and "presents" or delimiter .. "s"
    cause = "it made a Vulkan device, but never " .. verb
  else
    local api = hints.vulkan and "a Vulkan" or "an OpenGL"
    cause = ('it is %s program, which has no delimiter "%s"'):format(api, delimiter)
  end
  for _, other in ipairs(program.DELIMITERS) do
    if hints[other] and other ~= delimiter then
      return ('%s; try delimiter = "%s" (--delimiter %s)'):format(cause, other, other)
    end
  end
  return cause
end

---@param running ProgramProcess
---@return string?
local function why_no_frames(running)
  local hints = running.collector.hints
  local function is_set(name)
    return (running.program.env[name] or os.getenv(name) or "") ~= ""
  end
  if hints.linked then
    return running.collector.warnings[1]
      or "it made a profiler, but marked no frame with fg_frame_begin and fg_frame_end"
  elseif running.reset and not hints[running.program.delimiter] then
    return running.reset
  elseif hints.context or hints.vulkan then
    return why_no_delimiter(hints, running.program.delimiter)
  elseif running.output:lower():find "open.* display" and is_set "DISPLAY" then
    return "no display: the one that DISPLAY names cannot be opened"
  elseif not (is_set "DISPLAY" or is_set "WAYLAND_DISPLAY") then
    return "no display (DISPLAY is not set; try xvfb-run), or " .. NEITHER_API
  end
  return NEITHER_API
    .. ", or one that cannot be preloaded into (static, setuid or 32-bit), or a launcher reset LD_PRELOAD"
end

---@param running ProgramProcess whose ending is an error
---@return string?
local function why_not_started(running)
  local function is_about(name)
    return (running.ending or ""):find("error " .. name .. ":", 1, true) == 1
  end
  local command = running.command[1]
  if is_about(running.program.cwd) then
    return "its cwd is not a folder that it can enter"
  elseif command:find " " then
    return 'no shell splits the command; write { "game", "--flag" }'
  elseif is_about(command) and not command:find "/" then
    return ('"%s" is looked for on PATH; a file in cwd is "./%s"'):format(command, command)
  end
end

---@param running ProgramProcess that exited with status 0
---@return string
local function why_early_exit(running)
  if running.cut then
    return "a process ended abruptly; did a wrapper script hide a crash?"
  elseif running.collector.window.on_frame then
    return "it has too few frames for a round of a comparison"
  elseif running.collector.stored == 0 then
    return "the warm-up took all its frames; set a lower warmup"
  end
  return 'it has too few frames; ask for fewer, or for frames = "all"'
end

---@param running ProgramProcess
---@param what string that the program did
---@return string?
local function likely_cause(running, what)
  local collector, ending = running.collector, running.ending or ""
  local measured = collector.samples:count()
  if ending:find "^error" then
    return why_not_started(running)
  elseif collector.seen == 0 and running.has_fixed_clock then
    return "it drew on the real clock, but not on the fixed one, by which its own work takes no time"
  elseif collector.seen == 0 then
    if not ending:find "^signal" then
      return why_no_frames(running)
    end
  elseif not collector.started then
    local start, known = collector.window.start, tables.map(collector:paths(), section_paths.short)
    return ('the section "%s" never appeared%s'):format(start, suggest.hint(start, known))
  elseif collector.stored - measured > measured // 2 then
    -- The C library's first warning says how it was misused.
    return collector.hints.linked and collector.warnings[1] or nil
  elseif ending == "exit 0" then
    return why_early_exit(running)
  elseif what:find "^timed out" and collector.window.on_frame then
    return "it stopped drawing beside the other side; a program may do so while its window is "
      .. "covered or lacks the focus, so turn such pausing off, or give it a larger screen"
  end
end

---@param running ProgramProcess
---@return string
local function progress(running)
  local collector, wanted = running.collector, running.collector.window.frames
  if collector.seen == 0 then
    return (running.ending or ""):find "^error" and "" or ", with no frames"
  end
  return (", after %s (%d%s measured)"):format(
    text.count(collector.seen, "frame"),
    collector.samples:count(),
    wanted < math.huge and " of " .. wanted or ""
  )
end

---@param running ProgramProcess
---@param what string that the program did
---@return string
function failure_report.describe(running, what)
  local lines = { text.line(running.name .. " " .. what .. progress(running)) }
  local cause = likely_cause(running, what)
  if cause then
    table.insert(lines, "likely cause: " .. text.line(cause))
  end
  for _, made in ipairs(table.move(running.collector.api_errors, 1, SHOWN_ERRORS, 1, {})) do
    table.insert(lines, "API error: " .. program_faults.message(made))
  end
  local output = {}
  for line in text.without_escapes(running.output):gmatch "[^\r\n]+" do
    if not line:find(OUR_OWN_NOISE) then
      table.insert(output, "  " .. text.lines(line))
    end
  end
  if output[1] then
    table.insert(lines, "the end of its output:")
  end
  table.move(output, math.max(1, #output - SHOWN_LINES + 1), #output, #lines + 1, lines)
  return table.concat(lines, "\n")
end

return failure_report
