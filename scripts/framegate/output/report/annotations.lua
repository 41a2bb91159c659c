-- GitHub's workflow commands, which put a message beside a line of a pull request. GitHub shows
-- only a step's first ten errors, so a test gets one at most.

local findings = require "framegate.output.report.findings"
local names = require "framegate.output.report.names"
local results = require "framegate.results"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local annotations = {}

local TITLE_BYTES, MESSAGE_BYTES = 255, 4000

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
---@return string
local function from_workspace(file)
  local root, folder = os.getenv "GITHUB_WORKSPACE", os.getenv "PWD"
  local path = names.file(file)
  local whole = path:sub(1, 1) == "/" and path or (folder or "") .. "/" .. path
  return root and whole:sub(1, #root + 1) == root .. "/" and whole:sub(#root + 2) or path
end

---@param title string
---@param message string
---@param place string? a file, with or without ":line"
---@return string
local function command(title, message, place)
  local file, line = (place or ""):match "^(.*):(%d+)$"
  file = file or place
  return ("::error %s%stitle=%s::%s\n"):format(
    file and "file=" .. property(from_workspace(file)) .. "," or "",
    line and "line=" .. line .. "," or "",
    property(names.clip(title, TITLE_BYTES)),
    (names.clip(message, MESSAGE_BYTES):gsub("[%%\n]", percent_encode))
  )
end

---@param document Results
---@return string
function annotations.render(document)
  local commands = {}
  for _, problem in ipairs(results.problems(document)) do
    local title = wording.LABELS[problem.status] .. " outside the tests"
    commands[#commands + 1] = command(title, wording.stop(problem), problem.place)
  end
  for _, test in ipairs(findings.faulty_tests(document)) do
    local title = wording.LABELS[test.status] .. " " .. names.test(document, test)
    local _, place = findings.cause(test)
    commands[#commands + 1] = command(title, findings.faults(test), place or wording.place(test))
  end
  return table.concat(commands)
end

return annotations
