-- GitHub's workflow commands, which put a message beside a line of a pull request. GitHub shows
-- only a step's first ten errors, so a test gets one at most. What else a reviewer must know is a notice.

local filepath = require "framegate.util.filepath"
local findings = require "framegate.output.report.findings"
local names = require "framegate.output.report.names"
local overview = require "framegate.output.report.overview"
local results = require "framegate.results"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local annotations = {}

local TITLE_BYTES, MESSAGE_BYTES = 255, 4000

---@class GithubFolders
---@field workspace string? the root of the repository
---@field current string? where the command ran

---@param character string
---@return string
local function percent_encode(character)
  return ("%%%02X"):format(character:byte())
end

---@param value string
---@return string
local function property(value)
  return (text.line(value):gsub("[%%:,]", percent_encode))
end

---GitHub looks a file up from the repository's root, and a step may run in a folder below it.
---@param file string
---@param folders GithubFolders
---@return string
local function from_workspace(file, folders)
  local path = names.file(file)
  if not folders.workspace then
    return path
  end
  local absolute = filepath.join(folders.current or "/", path)
  return filepath.relative_to(folders.workspace, absolute) or path
end

---@param level "error"|"warning"|"notice"
---@param title string
---@param message string
---@param place string? a file, with or without ":line"
---@param folders GithubFolders
---@return string
local function command(level, title, message, place, folders)
  local file, line = (place or ""):match "^(.*):(%d+)$"
  file = file or place
  return ("::%s %s%stitle=%s::%s\n"):format(
    level,
    file and "file=" .. property(from_workspace(file, folders)) .. "," or "",
    line and "line=" .. line .. "," or "",
    property(names.clip(title, TITLE_BYTES)),
    (names.clip(message, MESSAGE_BYTES):gsub("[%%\n]", percent_encode))
  )
end

---@param document Results
---@param folders GithubFolders
---@return string
function annotations.render(document, folders)
  local commands = {}
  for _, problem in ipairs(results.problems(document)) do
    local title = wording.LABELS[problem.status] .. " outside the tests"
    commands[#commands + 1] = command("error", title, wording.stop(problem), problem.place, folders)
  end
  for _, test in ipairs(findings.faulty_tests(document)) do
    local title = wording.LABELS[test.status] .. " " .. names.test(document, test)
    local _, place = findings.cause(test)
    commands[#commands + 1] =
      command("error", title, findings.faults(test), place or wording.place(test), folders)
  end
  for _, warning in ipairs(wording.warnings(document)) do
    commands[#commands + 1] = command("warning", "framegate", warning, nil, folders)
  end
  for _, group in ipairs(overview.groups(document)) do
    local message = table.concat(group.lines, "\n")
    commands[#commands + 1] = command("notice", group.title, message, nil, folders)
  end
  return table.concat(commands)
end

return annotations
