-- The files that a command can write. Each is a function of the result document.

local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"

local report = {}

---@class Output
---@field name string of its module, and with dashes of its option
---@field file string under --out
---@field help string

---@type Output[]
report.outputs = {
  { name = "json", file = "results.json", help = "Write the result document." },
  { name = "junit", file = "junit.xml", help = "Write JUnit XML." },
  { name = "markdown", file = "summary.md", help = "Write Markdown, for a job summary." },
  { name = "html", file = "report.html", help = "Write one self-contained page." },
  { name = "csv", file = "sweeps.csv", help = "Write the sweeps as CSV." },
  { name = "trace", file = "trace.json", help = "Write a Chrome trace, for Perfetto." },
  {
    name = "google_benchmark",
    file = "google-benchmark.json",
    help = "Write Google Benchmark JSON.",
  },
  { name = "bencher", file = "bencher.json", help = "Write Bencher's metric format." },
  {
    name = "action_benchmark",
    file = "action-benchmark.json",
    help = "Write github-action-benchmark's format.",
  },
}

---@param arguments table
---@return { path: string, output: Output }[]
local function wanted(arguments)
  local list = {}
  for _, output in ipairs(report.outputs) do
    local own = arguments[output.name]
    list[#list + 1] = own and { path = own, output = output }
    list[#list + 1] = arguments.out
      and { path = filepath.join(arguments.out, output.file), output = output }
  end
  return list
end

---@param arguments table
---@return boolean
function report.any(arguments)
  return wanted(arguments)[1] ~= nil or arguments.record ~= nil
end

---An option that lacks its file takes the next word, which may name something that no run can
---make again.
---@param path string
---@param output string
---@return string? what is there
local function precious(path, output)
  local file <close> = native.system.kind(path) == "file" and io.open(path, "rb") or nil
  local start = file and file:read(64) or ""
  return path:lower():match "%.lua$" and "script"
    or start:match "^SQLite format 3\0" and "database"
    or start:match "^FRAMEGAT" and "capture"
    or output ~= "json" and start:find('"framegate-results"', 1, true) and "result file"
    or nil
end

---@param path string
---@return string path the same however it is spelled, once its folder exists
local function identity(path)
  local folder = native.system.real_path(filepath.folder(path))
  return native.system.kind(path) == "file" and native.system.real_path(path)
    or filepath.join(folder or filepath.folder(path), path:match "[^/]*$")
end

---Finds an output that cannot be written before any time is spent on a run.
---@param arguments table
---@return string? problem
function report.check(arguments)
  local owners = {}
  for _, file in ipairs(wanted(arguments)) do
    local name = file.output.name
    local lost = precious(file.path, arguments.list and "list" or name)
    if lost then
      local problem = "--%s would overwrite the %s %s; is its own file's name missing?"
      return problem:format(name:gsub("_", "-"), lost, file.path)
    end
    local writable, problem = files.check_writable(file.path)
    local same = identity(file.path)
    if not writable then
      return problem
    elseif
      (owners[same] or name) ~= name or same == (arguments.record and identity(arguments.record))
    then
      return ("%s is named for two outputs"):format(file.path)
    end
    owners[same] = name
  end
  return arguments.record and require("framegate.output.store").check(arguments.record)
end

---@param name string
---@param document Results
---@return string? content
---@return string? problem
local function render(name, document)
  -- One report's fault must not cost the others.
  local rendered, content = pcall(function()
    return require("framegate.output.report." .. name).render(document)
  end)
  if not rendered then
    return nil, ("cannot make the %s report: %s"):format(name, content)
  end
  return content
end

---Writes all that it can.
---@param document Results
---@param arguments table
---@return string[] problems
function report.write(document, arguments)
  local problems = {}
  for _, file in ipairs(wanted(arguments)) do
    local content, problem = render(file.output.name, document)
    problems[#problems + 1] = problem or select(2, files.write(file.path, content --[[@as string]]))
  end
  if arguments.record then
    problems[#problems + 1] = require("framegate.output.store").append(arguments.record, document)
  end
  if os.getenv "GITHUB_ACTIONS" == "true" then
    local content, problem = render("annotations", document)
    io.stdout:write(content or "")
    problems[#problems + 1] = problem
  end
  return problems
end

return report
