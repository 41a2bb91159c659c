-- Takes away what the last run left in a command's outputs, so that a usage error or an early kill
-- does not leave its pass standing. It reads the words of the command line, which may not parse.

local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"
local report = require "framegate.output.report"
local results = require "framegate.results"
local tables = require "framegate.util.tables"

local earlier_outputs = {}

-- An option that lacks its file takes the next word, which may be the command's input. Scripts and
-- results can be recognised, and so left alone. A scene can be any file.
local INPUTS = {
  test = "scripts",
  bisect = "scripts",
  report = "results",
  profile = "scene",
  explain = "scene",
  shaders = "scene",
  sweep = "scene",
  fit = "scene",
}

---@param words string[]
---@return table<string, string> named the output options, as argparse would give them
---@return table<string, boolean> others the real path of each other word that names a file
local function read_words(words)
  local names = { ["--out"] = "out" }
  for _, output in ipairs(report.outputs) do
    names["--" .. output.name:gsub("_", "-")] = output.name
  end
  local named, others, at = {}, {}, 1
  while words[at] do
    local option, value = words[at]:match "^(%-%-[^=]+)=(.*)"
    local name = names[option or words[at]]
    if words[at] == "--" then
      names = {}
    elseif name and value then
      named[name] = value
    elseif name and (words[at + 1] or "-"):sub(1, 1) ~= "-" then
      at = at + 1
      named[name] = words[at]
    else
      others[files.resolve(value or words[at])] = true
    end
    at = at + 1
  end
  return named, others
end

---@param command string
---@param file ReportFile named by an option of its own
---@param is_parsed boolean
---@return boolean
local function may_be_input(command, file, is_parsed)
  local is_result_file = report.irreplaceable_content(file.path, "any") == "result file"
  if INPUTS[command] == "scene" then
    return not is_result_file
  end
  return INPUTS[command] == "results" and is_result_file and not is_parsed
end

---Replaces each report that is already there with one that has only this problem.
---@param words string[] after "framegate"
---@param problem Stop
---@param is_parsed boolean whether argparse took the words
function earlier_outputs.replace(words, problem, is_parsed)
  local command = words[1]
  if not INPUTS[command] or (command == "test" and tables.find(words, "--list")) then
    return
  end
  local document = results.new { "framegate", table.unpack(words) }
  document.invocations[1].problems = { problem }
  local named, others = read_words(words)
  local earlier = tables.filter(report.replaceable_files(named), function(file)
    local name = file.output.name
    local must_stay = others[files.resolve(file.path)]
      or report.irreplaceable_content(file.path, name)
      or (named[name] == file.path and may_be_input(command, file, is_parsed))
    return native.system.kind(file.path) == "file" and not must_stay
  end)
  -- Writing takes a while, and a kill meanwhile must not leave some reports with the old pass.
  for _, file in ipairs(earlier) do
    file.path = files.resolve(file.path) -- so that a link stays a link
    os.remove(file.path)
  end
  for _, file in ipairs(earlier) do
    report.write_file(file, document)
  end
end

---@param name string
---@return boolean is_ours it was made from context.image_stem, or is the draft of such a picture
local function is_saved_picture(name)
  local picture = name:gsub("%.%d+%.tmp$", "")
  return picture:find "%-%x%x%x%x%x%x%-%d+%.?%l*%.png$" ~= nil
end

---Removes the pictures that earlier runs saved under --out.
---@param out string?
---@param kept TestResult[]? whose pictures stay
function earlier_outputs.remove_pictures(out, kept)
  if not out then
    return
  end
  local stays = {}
  for _, test in ipairs(kept or {}) do
    for _, run in ipairs(test.runs) do
      stays[run.image or ""] = true
    end
    for _, check in ipairs(test.checks) do
      for _, path in pairs(check.images or {}) do
        stays[path] = true
      end
    end
  end
  for _, name in ipairs(native.system.list(filepath.join(out, "images")) or {}) do
    local path = "images/" .. name
    if is_saved_picture(name) and not stays[path] then
      os.remove(filepath.join(out, path))
    end
  end
end

return earlier_outputs
