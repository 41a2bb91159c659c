-- The shaders whose source differs between the sides, each with the output of `diff` and its place.

local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local git = require "framegate.util.git"
local process = require "framegate.util.process"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local shader_diffs = {}

local MOST_DIFFS, MOST_LINES, SECONDS = 8, 200, 5
-- A shorter line, such as a brace, says nothing of the file that it came from.
local LEAST_SEARCHED, MOST_SEARCHED = 8, 1000
local MOST_FILE_BYTES = 16 << 20

---@class ShaderChange One stage of a shader.
---@field shader string
---@field stage string
---@field file string? that the line numbers are of; without it they count in the text that the driver got
---@field place string? "file:line" of the first change
---@field diff string? the hunks of a unified diff
---@field lines_left_off integer?
---@field problem string? why there is no diff

---@param source string
---@return string
local function with_last_newline(source)
  return (source == "" or source:sub(-1) == "\n") and source or source .. "\n"
end

---@param old string
---@param new string
---@return string[]? lines of the hunks
---@return string? problem
local function run_diff(old, new)
  local folder <close>, problem = files.temporary_folder "framegate-diff"
  if not folder then
    return nil, problem
  end
  for name, source in pairs { base = old, new = new } do
    local written, why_not = files.write(filepath.join(folder.path, name), source)
    if not written then
      return nil, why_not
    end
  end
  local argv = { "diff", "-a", "-U", "2", "base", "new" }
  local result = process.run { argv = argv, cwd = folder.path, timeout = SECONDS }
  if result.status ~= 1 then
    return nil, "diff: " .. result.ending
  end
  local lines = {}
  for line in (result.stdout:match "\n(@@.*)" or ""):gmatch "([^\n]*)\n" do
    table.insert(lines, line)
  end
  return lines
end

---@param lines string[] of the hunks
---@return integer first the new side's number of the first line that changed
---@return string? added the first added line that is worth searching for
local function first_change(lines)
  local number, first = 1, nil
  for _, line in ipairs(lines) do
    local mark, content = line:sub(1, 1), line:match "^.%s*(.*%S)" or ""
    if mark == "@" then
      number = math.max(1, tonumber(line:match "%+(%d+)"))
    elseif mark == " " then
      number = number + 1
    else
      first = first or number
      if mark == "+" and #content >= LEAST_SEARCHED then
        return first, content
      end
    end
  end
  return first or 1, nil
end

---@param source string
---@return string
local function longest_line(source)
  local longest = ""
  for line in source:gmatch "[^\n]+" do
    longest = #line > #longest and line or longest
  end
  return longest
end

---@param root string
---@param wanted string
---@return { path: string, line: string }[] in the files that git would not ignore
local function search(root, wanted)
  local argv = { "git", "grep", "--no-index", "--exclude-standard", "--no-color", "--no-column" }
  tables.append(argv, { "-I", "-F", "-n", "-z", "-e", wanted:sub(1, MOST_SEARCHED) })
  local result =
    process.run { argv = argv, cwd = root, env = git.WITHOUT_REPOSITORY, timeout = SECONDS }
  local hits = {}
  for path, line in (result.status == 0 and result.stdout or ""):gmatch "([^%z]+)%z(%d+)%z[^\n]*\n" do
    table.insert(hits, { path = path, line = line })
  end
  return hits
end

---A program gives the driver only text. Its file is the one of the new side that has that very text,
---and failing that, its place is the one line that the base's files lack.
---@param change ShaderChange
---@param base Base
---@param source string the new side's
---@param added string? a line that the base's source lacks
local function locate(change, base, source, added)
  local function content(root, path)
    return text.decode(files.read(filepath.join(root, path), MOST_FILE_BYTES) or "")
  end
  local whole, new_lines = {}, {}
  for _, hit in ipairs(search(base.counterpart, added or longest_line(source))) do
    local name = base:name(filepath.join(base.root, hit.path))
    local now, before = content(base.counterpart, hit.path), content(base.root, hit.path)
    if now ~= before and with_last_newline(now) == source then
      whole[name] = true
    elseif added and not before:find(added, 1, true) then
      table.insert(new_lines, name .. ":" .. hit.line)
    end
  end
  local names = tables.keys(whole)
  if #names == 1 then
    change.file = names[1]
  elseif #new_lines == 1 then
    change.place = new_lines[1]
  end
end

---@class StagePair
---@field shader string
---@field stage string
---@field file string?
---@field old string
---@field new string

---@param stage StagePair
---@param base Base
---@return ShaderChange
local function describe(stage, base)
  local change = { shader = stage.shader, stage = stage.stage, file = stage.file }
  local lines, problem = run_diff(stage.old, stage.new)
  if not lines then
    return tables.merge(change, { problem = problem })
  end
  local first, added = first_change(lines)
  if not change.file and stage.new ~= "" then
    locate(change, base, stage.new, added)
  end
  if change.file then
    change.place = ("%s:%d"):format(change.file, first)
  end
  change.diff = table.concat(lines, "\n", 1, math.min(#lines, MOST_LINES))
  change.lines_left_off = #lines > MOST_LINES and #lines - MOST_LINES or nil
  return change
end

---@param paired DrawPair[]
---@return { base: string, new: string, added: number }[] shaders those whose draws gained most first
local function shader_pairs(paired)
  local by_names = {}
  for _, pair in ipairs(paired) do
    if pair.base and pair.new then
      local base, new = pair.base.row.shader, pair.new.row.shader
      local key = new .. "\0" .. base
      by_names[key] = by_names[key] or { base = base, new = new, added = 0 }
      by_names[key].added = by_names[key].added + (pair.new.ms or 0) - (pair.base.ms or 0)
    end
  end
  local list = tables.map(tables.keys(by_names), function(key)
    return by_names[key]
  end)
  return tables.largest_first(list, function(names)
    return names.added
  end)
end

---@param paired DrawPair[]
---@param round DrawRound that has the shaders
---@return StagePair[] a source that many shaders share is listed once
local function differing_stages(paired, round)
  local found, seen = {}, {}
  for _, names in ipairs(shader_pairs(paired)) do
    local base, new = round.base.shaders[names.base], round.new.shaders[names.new]
    local are_known = base and new and next(base.stages) and next(new.stages)
    for _, stage in ipairs(are_known and tables.keys(tables.merge(base.stages, new.stages)) or {}) do
      local old = with_last_newline(text.decode(base.stages[stage] or ""))
      local now = with_last_newline(text.decode(new.stages[stage] or ""))
      if old ~= now and not seen[old .. "\0" .. now] then
        seen[old .. "\0" .. now] = true
        local file = (new.files or {})[stage]
        table.insert(
          found,
          { shader = names.new, stage = stage, file = file, old = old, new = now }
        )
      end
    end
  end
  return found
end

---@param paired DrawPair[]
---@param round DrawRound that has the shaders
---@param base Base
---@return ShaderChange[]
---@return integer? left_off
function shader_diffs.of(paired, round, base)
  local stages = differing_stages(paired, round)
  local changes = tables.map(table.move(stages, 1, MOST_DIFFS, 1, {}), function(stage)
    return describe(stage, base)
  end)
  return changes, #stages > MOST_DIFFS and #stages - MOST_DIFFS or nil
end

return shader_diffs
