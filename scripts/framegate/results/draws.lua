-- What each draw and dispatch costs. A workload gives the calls of some extra frames, and this makes
-- one table of them.

local section_paths = require "framegate.results.section_paths"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local draws = {}

-- A section with more rows than this has them grouped.
draws.MOST_ROWS = 1000

---@class DrawCall One call in one extra frame. A figure that is unavailable is nil, never 0.
---@field section string the full path of the innermost section
---@field kind "draw"|"dispatch"
---@field label string?
---@field shader string a name that stays the same when the shader's source changes
---@field source string? "file:line"
---@field gpu number? ms
---@field triangles integer?
---@field fragments integer?

---@class DrawRow: DrawCall `gpu` is the lower quartile of `samples`, and for a group its calls' sum
---@field count integer calls in a frame; over 1 for a group
---@field nth integer? among the section's calls of this kind, label and shader; nil for a group
---@field position integer among all the section's calls, from 1; for a group, of its first
---@field samples number[] ms in each extra frame that had it
---@field share number? of the extra frames that had it, if not all did

---@class DrawShader
---@field stages table<string, string> the text of "vertex", "fragment", "compute" and so on
---@field files table<string, string>? by stage
---@field compiled table<string, string>? each stage whole, where `stages` has its files one by one

---@class DrawTable
---@field frames integer extra frames
---@field rows DrawRow[] costliest first
---@field shaders table<string, DrawShader> by name
---@field boundary_ms number? what timing a call costs, which is already taken off each
---@field notes string[]? what a reader must know, such as why a figure is unavailable

---@class DrawSeries One call, followed through the extra frames.
---@field call DrawCall in the first frame that had it
---@field nth integer
---@field position integer
---@field by_frame table<integer, DrawCall>

---@param call DrawCall
---@param label string?
---@return string
local function key_of(call, label)
  return table.concat({ call.section, call.kind, call.shader, label or "" }, "\0")
end

---@param frames DrawCall[][]
---@return DrawSeries[] in the order of their first calls
local function follow(frames)
  local all, by_key = {}, {}
  for number, calls in ipairs(frames) do
    local alike, in_section = {}, {}
    for _, call in ipairs(calls) do
      local key = key_of(call, call.label)
      local nth, position = (alike[key] or 0) + 1, (in_section[call.section] or 0) + 1
      alike[key], in_section[call.section] = nth, position
      by_key[key] = by_key[key] or {}
      if not by_key[key][nth] then
        by_key[key][nth] = { call = call, nth = nth, position = position, by_frame = {} }
        table.insert(all, by_key[key][nth])
      end
      by_key[key][nth].by_frame[number] = call
    end
  end
  return all
end

-- Another process can only add to a time, so a low quantile is the steady one.
local PERCENTILES = { gpu = 25, triangles = 50, fragments = 50 }

---A figure of some calls together, in a frame that has any of them.
---@param members DrawSeries[]
---@param name string
---@param frames integer that have any of them
---@return number? nil if one of them lacks it
local function total_of(members, name, frames)
  local total = 0
  for _, series in ipairs(members) do
    local values, ran = {}, 0
    for _, call in pairs(series.by_frame) do
      values[#values + 1], ran = call[name], ran + 1
    end
    if not values[1] then
      return nil
    end
    total = total + stats.percentile(stats.sorted(values), PERCENTILES[name]) * ran / frames
  end
  return total
end

---@param members DrawSeries[]
---@param name string
---@return any value nil unless they all have the same
local function shared_field(members, name)
  for _, series in ipairs(members) do
    if series.call[name] ~= members[1].call[name] then
      return nil
    end
  end
  return members[1].call[name]
end

---@param value number?
---@return integer?
local function round(value)
  return value and math.floor(value + 0.5)
end

---@param members DrawSeries[]
---@param frame_count integer
---@return DrawRow
local function row_of(members, frame_count)
  local samples, frames, calls = {}, 0, 0
  for number = 1, frame_count do
    local ms, before, is_timed = 0, calls, true
    for _, series in ipairs(members) do
      local call = series.by_frame[number]
      if call then
        calls, ms, is_timed = calls + 1, ms + (call.gpu or 0), is_timed and call.gpu ~= nil
      end
    end
    if calls > before then
      frames = frames + 1
      samples[#samples + 1] = is_timed and ms or nil
    end
  end
  local first = members[1]
  return {
    section = first.call.section,
    kind = first.call.kind,
    shader = first.call.shader,
    label = shared_field(members, "label"),
    source = shared_field(members, "source"),
    count = round(calls / frames),
    nth = #members == 1 and first.nth or nil,
    position = first.position,
    gpu = total_of(members, "gpu", frames),
    triangles = round(total_of(members, "triangles", frames)),
    fragments = round(total_of(members, "fragments", frames)),
    samples = samples,
    share = frames < frame_count and frames / frame_count or nil,
  }
end

---@param all DrawSeries[]
---@param key fun(series: DrawSeries): any
---@return DrawSeries[][]
local function group_by(all, key)
  local groups, by_key = {}, {}
  for _, series in ipairs(all) do
    local name = key(series)
    if not by_key[name] then
      by_key[name] = {}
      table.insert(groups, by_key[name])
    end
    table.insert(by_key[name], series)
  end
  return groups
end

-- From the finest: each call alone, by label, by shader.
local GROUPINGS = {
  function(series)
    return series
  end,
  function(series)
    return key_of(series.call, series.call.label)
  end,
  function(series)
    return key_of(series.call)
  end,
}

---@param in_section DrawSeries[]
---@return DrawSeries[][]
local function finest_groups(in_section)
  local groups
  for _, key in ipairs(GROUPINGS) do
    groups = group_by(in_section, key)
    if #groups <= draws.MOST_ROWS then
      break
    end
  end
  return groups
end

---@param frames DrawCall[][] the calls of each extra frame, in order
---@param shaders table<string, DrawShader>
---@return DrawTable
function draws.from_frames(frames, shaders)
  local rows, order, used = {}, {}, {}
  local sections = group_by(follow(frames), function(series)
    return series.call.section
  end)
  for _, in_section in ipairs(sections) do
    for _, members in ipairs(finest_groups(in_section)) do
      local row = row_of(members, #frames)
      table.insert(rows, row)
      order[row], used[row.shader] = #rows, shaders[row.shader]
    end
  end
  table.sort(rows, function(a, b)
    if (a.gpu or 0) ~= (b.gpu or 0) then
      return (a.gpu or 0) > (b.gpu or 0)
    end
    return order[a] < order[b]
  end)
  return { frames = #frames, rows = rows, shaders = used }
end

---@param table_of_draws DrawTable
---@param pattern string
---@return DrawRow[] rows of the sections that match and of their children, costliest first
function draws.within(table_of_draws, pattern)
  local covers = section_paths.tree_matcher(pattern)
  return tables.filter(table_of_draws.rows, function(row)
    return covers(row.section)
  end)
end

---@param rows DrawRow[]
---@param name "gpu"|"fragments"|"count"|nil "gpu" by default
---@return number? total in a mean frame; nil if one lacks the figure
function draws.sum(rows, name)
  local total = 0
  for _, row in ipairs(rows) do
    local value = row[name or "gpu"]
    if not value then
      return nil
    end
    total = total + value * (row.share or 1)
  end
  return total
end

---A program's draw may have just its debug group for a label, which does not tell it from the others.
---@param row DrawRow
---@return boolean
function draws.has_own_label(row)
  local ending = row.label and "/" .. section_paths.escape(row.label)
  return ending ~= nil and row.section:sub(-#ending) ~= ending
end

---@param row DrawRow
---@return string such as "rock #3", "draw 17" or "1200 draws"
function draws.title(row)
  if not row.nth then
    local calls = ("%d %s"):format(row.count, row.kind == "draw" and "draws" or "dispatches")
    return row.label and ("%s (%s)"):format(row.label, calls) or calls
  elseif not draws.has_own_label(row) then
    return ("%s %d"):format(row.kind, row.position)
  end
  return row.label .. (row.nth > 1 and " #" .. row.nth or "")
end

---@param name string of a shader, which may begin with that word
---@param shown string? the name as a report quotes it
---@return string such as "shader water" or "shader 3"
function draws.shader_phrase(name, shown)
  return (name:find "^shader " and "" or "shader ") .. (shown or name)
end

return draws
