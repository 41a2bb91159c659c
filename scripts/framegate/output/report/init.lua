-- The files that a command can write. Each is a function of the result document.
--
-- A new format is a module in this folder with `render(document): string`, and a row in
-- `report.outputs`. Its option, its line of help and its file under --out all follow from the row.

local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"
local standard_streams = require "framegate.util.standard_streams"
local tables = require "framegate.util.tables"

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

---@class ReportFile
---@field path string
---@field output Output
---@field earlier string? content that stays ahead of the report

---@param arguments table
---@return ReportFile[]
local function wanted(arguments)
  local list = {}
  for _, output in ipairs(report.outputs) do
    local own = arguments[output.name]
    if own then
      list[#list + 1] = { path = own, output = output }
    end
    if arguments.out then
      list[#list + 1] = { path = filepath.join(arguments.out, output.file), output = output }
    end
  end
  return list
end

---Whether the command line asks for the results to be saved at all.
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
function report.irreplaceable_content(path, output)
  if filepath.extension(path) == "lua" then
    return "script"
  elseif native.system.kind(path) ~= "file" then
    return nil
  end
  local file <close> = io.open(path, "rb")
  local start = file and file:read(64) or ""
  if start:match "^SQLite format 3\0" then
    return "database"
  elseif start:match "^FRAMEGAT" then
    return "capture"
  elseif output ~= "json" and start:find('"framegate-results"', 1, true) then
    return "result file"
  end
end

---@param path string
---@return string path the same however it is spelled, once its folder exists
local function canonical(path)
  local real = native.system.kind(path) == "file" and native.system.real_path(path)
  if real then
    return real
  end
  local folder = filepath.folder(path)
  return filepath.join(native.system.real_path(folder) or folder, filepath.name(path))
end

---Finds an output that cannot be written before any time is spent on a run.
---@param arguments table
---@return string? problem
function report.check(arguments)
  local owners = {}
  for _, file in ipairs(wanted(arguments)) do
    local name = file.output.name
    local lost = report.irreplaceable_content(file.path, arguments.list and "list" or name)
    if lost then
      local problem = "--%s would overwrite the %s %s; is its own file's name missing?"
      return problem:format(name:gsub("_", "-"), lost, file.path)
    end
    local writable, problem = files.check_writable(file.path)
    if not writable then
      return problem
    end
    local path = canonical(file.path)
    local is_other_report = owners[path] and owners[path] ~= name
    local is_store = arguments.record and canonical(arguments.record) == path
    if is_other_report or is_store then
      return ("%s is named for two outputs"):format(file.path)
    end
    owners[path] = name
  end
  if arguments.record then
    return require("framegate.output.store").check(arguments.record)
  end
end

---@param name string
---@param document Results
---@param options table? for that report
---@return string? content
---@return string? problem
local function render(name, document, options)
  -- One report's fault must not cost the others.
  local rendered, content = pcall(function()
    return require("framegate.output.report." .. name).render(document, options)
  end)
  if not rendered then
    return nil, ("cannot make the %s report: %s"):format(name, content)
  end
  return content
end

---@param path string
---@return boolean
local function is_job_summary(path)
  local summary = os.getenv "GITHUB_STEP_SUMMARY"
  return summary ~= nil and canonical(path) == canonical(summary)
end

---The outputs that can be written more than once.
---@param arguments table
---@return ReportFile[]
function report.replaceable_files(arguments)
  local seen = {}
  return tables.filter(wanted(arguments), function(file)
    local path = canonical(file.path)
    local is_repeat = seen[path]
    seen[path] = true
    return not (is_repeat or files.is_stream(file.path) or is_job_summary(file.path))
  end)
end

---GitHub's job summary also holds what the step's earlier commands wrote.
---@param path string
---@return string? content to keep, with a blank line after it
local function earlier_summary(path)
  if native.system.kind(path) ~= "file" or not is_job_summary(path) then
    return nil
  end
  local content = files.read(path, 64 << 20) or ""
  return content ~= "" and content .. "\n\n" or nil
end

---@param file ReportFile
---@param document Results
---@return string? problem
function report.write_file(file, document)
  local content, problem = render(file.output.name, document)
  if not content then
    return problem
  end
  if files.is_stream(file.path) then
    standard_streams.flush() -- it may be the same stream
  end
  local _, write_problem = files.write(file.path, (file.earlier or "") .. content)
  return write_problem
end

---Takes the last run's report away, even on a full disk.
---@param file ReportFile
---@param document Results
function report.replace_or_remove(file, document)
  if report.write_file(file, document) then
    os.remove(file.path)
  end
end

---@param document Results
---@param messages string[]
---@return Results copy that has them as errors outside the tests
local function with_errors(document, messages)
  local problems = tables.merge(document.problems or {})
  for _, message in ipairs(messages) do
    table.insert(problems, { status = "error", message = message })
  end
  return tables.merge(document, { problems = problems })
end

---Writes all that it can.
---@param document Results
---@param arguments table
---@return string[] problems
function report.write(document, arguments)
  local problems, written = {}, {}
  for _, file in ipairs(wanted(arguments)) do
    file.earlier = file.output.name == "markdown" and earlier_summary(file.path) or nil
    collectgarbage "step" -- or the last report's text would add to this one's peak
    local problem = report.write_file(file, document)
    if problem then
      table.insert(problems, problem)
    elseif native.system.kind(file.path) == "file" then
      table.insert(written, file)
    end
  end
  if arguments.record then
    problems[#problems + 1] = require("framegate.output.store").append(arguments.record, document)
  end
  if problems[1] then
    -- The command now fails, so the reports that were written must not say that it passed.
    document = with_errors(document, problems)
    for _, file in ipairs(written) do
      problems[#problems + 1] = report.write_file(file, document)
    end
  end
  if os.getenv "GITHUB_ACTIONS" == "true" then
    local folders = { workspace = os.getenv "GITHUB_WORKSPACE", current = os.getenv "PWD" }
    local content, problem = render("annotations", document, folders)
    standard_streams.write("stdout", content or "")
    problems[#problems + 1] = problem
  end
  return problems
end

return report
