-- Says why a program gave too few frames: how far it got, the likely cause, and its last words.

local program = require "framegate.measure.program"
local section_paths = require "framegate.results.section_paths"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local failure_report = {}

local SHOWN_LINES = 12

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

---@param session Session
---@return string?
local function why_no_frames(session)
  local hints, delimiter = session.recording.hints, session.program.delimiter
  local function is_set(name)
    return (session.program.env[name] or os.getenv(name) or "") ~= ""
  end
  if hints.linked then
    return session.recording.warnings[1]
      or "it made a profiler, but marked no frame with fg_frame_begin and fg_frame_end"
  elseif hints.context then
    local verb = delimiter == "swap" and "swaps" or "calls " .. delimiter
    -- GLFW swaps once by itself, so one frame may still mean the wrong delimiter.
    local cause = hints[delimiter]
        and "it made only one frame, and measuring begins at the end of the first"
      or "it made an OpenGL context, but never " .. verb
    for _, other in ipairs(program.DELIMITERS) do
      if hints[other] and other ~= delimiter then
        return ('%s; try delimiter = "%s" (--delimiter %s)'):format(cause, other, other)
      end
    end
    return cause
  elseif session.output:lower():find "open.* display" and is_set "DISPLAY" then
    return "no display: the one that DISPLAY names cannot be opened"
  elseif not (is_set "DISPLAY" or is_set "WAYLAND_DISPLAY") then
    return "no display (DISPLAY is not set; try xvfb-run), or not an OpenGL program"
  end
  return "not an OpenGL program, or one that cannot be preloaded into (static, setuid or 32-bit)"
end

---@param session Session
---@return string?
local function likely_cause(session)
  local recording, window = session.recording, session.recording.window
  if (session.ending or ""):find("error " .. session.program.cwd .. ":", 1, true) == 1 then
    return "its cwd is not a folder that it can enter"
  elseif (session.ending or ""):find "^error" then
    local command = session.command[1]
    return command:find " " and 'no shell splits the command; write { "game", "--flag" }'
      or not command:find "/" and session.ending:find("error " .. command .. ":", 1, true) and ('"%s" is looked for on PATH; a file in cwd is "./%s"'):format(
        command,
        command
      )
      or nil
  elseif recording.seen == 0 then
    return not (session.ending or ""):find "^signal" and why_no_frames(session) or nil
  elseif not recording.started then
    local known = tables.map(recording:paths(), section_paths.short)
    return ('the section "%s" never appeared%s'):format(
      window.start,
      suggest.hint(window.start, known)
    )
  elseif recording.stored - recording.samples:count() > recording.samples:count() // 2 then
    return recording.hints.linked and recording.warnings[1] or nil
  elseif session.ending == "exit 0" and session.cut then
    return "a process ended abruptly; did a wrapper script hide a crash?"
  elseif session.ending == "exit 0" and recording.choose then
    return "it has too few frames for a round of a comparison"
  elseif session.ending == "exit 0" then
    return recording.stored == 0 and "the warm-up took all its frames; set a lower warmup"
      or 'it has too few frames; ask for fewer, or for frames = "all"'
  end
end

---@param session Session
---@return string
local function progress(session)
  local recording, wanted = session.recording, session.recording.window.frames
  if recording.seen == 0 then
    return (session.ending or ""):find "^error" and "" or ", with no frames"
  end
  return (", after %s (%d%s measured)"):format(
    text.count(recording.seen, "frame"),
    recording.samples:count(),
    wanted < math.huge and " of " .. wanted or ""
  )
end

---@param session Session
---@param what string that the program did
---@return string
function failure_report.describe(session, what)
  local lines, cause =
    { text.line(session.name .. " " .. what .. progress(session)) }, likely_cause(session)
  lines[2] = cause and "likely cause: " .. text.line(cause)
  local output = {}
  for line in session.output:gmatch "[^\r\n]+" do
    output[#output + 1] = not line:find(OUR_OWN_NOISE) and "  " .. text.lines(line) or nil
  end
  lines[#lines + 1] = output[1] and "the end of its output:"
  table.move(output, math.max(1, #output - SHOWN_LINES + 1), #output, #lines + 1, lines)
  return table.concat(lines, "\n")
end

return failure_report
