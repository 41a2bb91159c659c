-- The draws and shaders behind a regression, in words, for every report.

local changes = require "framegate.output.report.changes"
local check_wording = require "framegate.results.check_wording"
local columns = require "framegate.util.columns"
local draws = require "framegate.results.draws"
local format = require "framegate.util.format"
local names = require "framegate.output.report.names"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local draw_changes = {}

local MOST_ROWS, LINE_BYTES = 10, 240
-- In a log. The page shows all that the results have.
local MOST_DIFF_LINES = 30
-- Changes that add up to less of the growth than this do not explain it.
local EXPLAINS = 0.5

-- The verdict comes first, so that no line of a log begins with a user's text.
local HEADINGS =
  { "verdict", "draw", "base", "new", "interval", "section", "shader", "source", "counts" }
local COLUMNS = tables.map(HEADINGS, function(name)
  return {
    name = name,
    alignment = (name == "base" or name == "new") and "r" or "l",
    optional = true,
    cell = function(row)
      return text.line(row[name] or "")
    end,
  }
end)

---@param ms number?
---@return string
local function time(ms)
  return ms and format.value(ms, "ms") or ""
end

---@param found DrawChanges
---@param quote Quote
---@return string
function draw_changes.heading(found, quote)
  local sections = wording.list(tables.map(found.sections, function(path)
    return quote(section_paths.short(path))
  end))
  local frame = found.frame and (" at frame %d"):format(found.frame) or ""
  if found.rounds == 0 then
    return ("the draws of %s%s"):format(sections, frame)
  end
  local rounds = text.count(found.rounds, "round")
  return ("the draws of %s%s, each timed alone, in %s"):format(sections, frame, rounds)
end

---@param found DrawChanges
---@return { columns: string[], alignment: string, rows: string[][] } without its empty columns
function draw_changes.table(found)
  local rows = tables.map(table.move(found.changes, 1, MOST_ROWS, 1, {}), function(change)
    local is_the_section = not found.sections[2] and change.section == found.sections[1]
    return {
      verdict = change.change,
      draw = change.name,
      base = time(change.base),
      new = time(change.new),
      interval = change.interval and check_wording.interval(change.interval),
      section = not is_the_section and section_paths.short(change.section),
      shader = change.shader,
      source = change.source,
      counts = table.concat(changes.counts(change), ", "),
    }
  end)
  return changes.table(rows, COLUMNS)
end

---@param found DrawChanges
---@return string
local function outcome(found)
  if not found.growth then
    return found.changes[1] and "" or "no draw was added, and none has more triangles"
  end
  local growth, explained = time(found.growth), found.explained or 0
  if found.changes[1] and explained >= EXPLAINS * found.growth then
    return ("this adds %s, where the comparison found %s"):format(time(explained), growth)
  end
  local line = ("no draw explains the added %s"):format(growth)
  if explained > 0 then
    line = ("this adds only %s, where the comparison found %s"):format(time(explained), growth)
  end
  if found.base and found.new then
    line = ("%s; all the draws together went from %s to %s"):format(
      line,
      time(found.base),
      time(found.new)
    )
  end
  return line
end

---Where to look when neither a diff nor a count shows the cause.
---@param found DrawChanges
---@param quote Quote
---@return string?
local function advice(found, quote)
  local first = found.changes[1]
  if first and first.change == "grew" and first.same_shader and not first.counts[1] then
    local line = "the shader of %s is unchanged; look at uniforms, textures, buffers and state"
    return line:format(quote(first.name))
  end
  local gained = found.growth and found.base and found.new and found.new - found.base
  if gained and gained < EXPLAINS * found.growth and not (first or found.undecided) then
    return "look at what lies between the draws: clears, blits, copies, uploads and changes of state"
  end
end

---What follows the table.
---@param found DrawChanges
---@param quote Quote
---@return string[]
function draw_changes.remarks(found, quote)
  if found.rounds == 0 then
    return { "they could not be timed: " .. quote(found.problem or "") }
  end
  local more = math.max(0, #found.changes - MOST_ROWS) + (found.left_off or 0)
  local lines = { more > 0 and "and " .. text.count(more, "more change") or nil }
  if outcome(found) ~= "" then
    table.insert(lines, outcome(found))
  end
  lines[#lines + 1] = advice(found, quote)
  if found.undecided then
    table.insert(lines, "some draws look slower, but these rounds cannot tell that from noise")
  end
  if found.problem then
    table.insert(lines, "the rounds ended early: " .. quote(found.problem))
  end
  if found.shaders_left_off then
    table.insert(
      lines,
      ("%d more shader sources differ than are shown"):format(found.shaders_left_off)
    )
  end
  return lines
end

---@param shader ShaderChange
---@param quote Quote
---@return string
function draw_changes.shader_heading(shader, quote)
  local name = draws.shader_phrase(shader.shader, quote(shader.shader))
  local heading = ("%s differs in %s"):format(name, quote(shader.stage))
  if shader.problem then
    return heading .. "; there is no diff: " .. quote(shader.problem)
  elseif shader.place then
    heading = heading .. ", at " .. quote(shader.place)
  end
  return shader.file and heading or heading .. " (lines are numbered within the shader)"
end

---Each line has its mark, its number on its own side, and its text.
---@param shader ShaderChange
---@param most integer?
---@return string[]
function draw_changes.diff_lines(shader, most)
  local lines, old, new = {}, 0, 0
  for line in (shader.diff or ""):gmatch "[^\n]+" do
    local mark = line:match "^[+-]" or " "
    local from, to = line:match "^@@ %-(%d%d?%d?%d?%d?%d?%d?)[,%d]* %+(%d%d?%d?%d?%d?%d?%d?)"
    if from then
      old, new = tonumber(from, 10), tonumber(to, 10)
      table.insert(lines, line:match "^@@[%d ,+-]*@@" or "@@")
    else
      local source = names.clip(text.line((line:sub(2):gsub("\t", "    "))), LINE_BYTES)
      local numbered = ("%s %4d  %s"):format(mark, mark == "-" and old or new, source)
      table.insert(lines, (numbered:gsub(" +$", "")))
      old, new = old + (mark == "+" and 0 or 1), new + (mark == "-" and 0 or 1)
    end
  end
  local shown = table.move(lines, 1, math.min(#lines, most or #lines), 1, {})
  local more = #lines - #shown + (shader.lines_left_off or 0)
  shown[#shown + 1] = more > 0 and "and " .. text.count(more, "more line") or nil
  return shown
end

---All of it, for a log.
---@param comparison ComparisonDocument
---@return string[]
function draw_changes.lines(comparison)
  local found = comparison.draws
  if not found then
    return {}
  end
  local laid_out, body = draw_changes.table(found), {}
  if laid_out.rows[1] then
    body = columns.align({ laid_out.columns, table.unpack(laid_out.rows) }, laid_out.alignment)
  end
  tables.append(body, draw_changes.remarks(found, text.line))
  for _, shader in ipairs(found.shaders) do
    table.insert(body, draw_changes.shader_heading(shader, text.line))
    tables.append(body, draw_changes.diff_lines(shader, MOST_DIFF_LINES))
  end
  local lines = { draw_changes.heading(found, text.line) .. ":" }
  for _, line in ipairs(body) do
    table.insert(lines, "  " .. line)
  end
  return tables.map(lines, text.without_commands)
end

return draw_changes
