-- The room in a budget file's limits: what --update-budgets writes from several rounds, what it
-- leaves as it is, and which limits are too wide to catch anything.

local budget_file = require "framegate.analysis.budget.file"
local file_syntax = require "framegate.analysis.budget.file_syntax"
local format = require "framegate.util.format"
local metrics = require "framegate.results.metrics"
local quantity = require "framegate.util.quantity"
local section_paths = require "framegate.results.section_paths"
local shader_statistics = require "framegate.results.shader_statistics"
local stats = require "framegate.util.stats"
local suggested_budget = require "framegate.analysis.whatif.suggested_budget"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_error = require "framegate.results.timer_error"

local margins = {}

-- A limit stays while every round meets it, the usual one with this share to spare, and it is at most
-- this many times a new one.
local KEPT_SHARE, KEPT_TIMES = 0.05, 2
-- A limit is far too wide beyond this many times what a run needs. For a time, its room must also
-- be this share of the frame: short sections are the noisiest, and matter least.
local WIDE_TIME, WIDE_COUNT, WIDE_SHARE = 3, 2, 0.05
-- An update warns when noise leaves a limit at this many times the usual round, with that room too.
local NOISY_TIMES = 1.5
-- With fewer, p95 rests on under five frames.
local FRAMES_FOR_P95 = 100
local TIMES = { "median", "p95" }

---@class SectionFigures One section in one round.
---@field key string its line in the file
---@field values table<string, number> by the limit's key in that line
---@field floor number ms, of the timer
---@field unseen number ms that it may take beyond its reading
---@field hidden boolean? it may hide behind other work, so a limit on its time would get no verdict

---@param section Section
---@return string
function margins.key(section)
  return text.valid(section_paths.short(section.path))
end

---@param data RunData
---@return SectionFigures[]? figures
---@return string? problem if a section has no GPU time
function margins.figures(data)
  local function values_of(section, name)
    return data:values(section, metrics.find(name) --[[@as Metric]])
  end
  local figures = {}
  for at, section in ipairs(data.sections) do
    local times, problem = values_of(section, "gpu")
    if not times then
      return nil, ("%s: %s"):format(margins.key(section), problem)
    end
    local values = { median = stats.median(times) }
    if not section.parent and data.frames >= FRAMES_FOR_P95 then
      values.p95 = stats.compute("p95", times)
    end
    for _, name in ipairs(suggested_budget.COUNTS) do
      local counts = values_of(section, name)
      values[name] = counts and stats.compute("max", counts)
    end
    for _, metric in ipairs(values_of(section, "shader_waves") and shader_statistics.METRICS or {}) do
      values[metric.name] = shader_statistics.figure(data, section, metric)
    end
    local doubt = timer_error.doubt(data, section, "gpu")
    figures[at] = {
      key = margins.key(section),
      values = values,
      floor = timer_error.floor(data.timer_error_ms, data.mode),
      unseen = suggested_budget.unseen(data.mode, doubt, values.median),
      hidden = doubt and doubt.hidden,
    }
  end
  return figures
end

---@param rounds SectionFigures[]
---@param name string
---@return number[] sorted
local function values_of(rounds, name)
  return stats.sorted(tables.filter_map(rounds, function(round)
    return round.values[name]
  end))
end

---@param field BudgetField?
---@return number? nil for no limit, and for a share or a table, which only people write
local function amount(field)
  local parsed = field and quantity.parse(field.value)
  return parsed and parsed.unit ~= "%" and parsed.value or nil
end

---@param line BudgetField
---@param key string
---@param value any nil removes it
local function set(line, key, value)
  local field = file_syntax.find(line, key)
  if (field and field.value) == value then
    return
  end
  local at = tables.find(line.fields, field) or #line.fields + 1
  table.remove(line.fields, at)
  if value ~= nil then
    table.insert(line.fields, at, { key = key, value = value })
  end
  line.source = nil
end

---@param times number how many times what the value needs is too wide
---@param high number a limit on GPU time
---@param value number
---@param needed number the least room, for the timer
---@param frame_ms number
---@return boolean
local function is_wide_time(times, high, value, needed, frame_ms)
  return high > times * suggested_budget.limit({ value }, needed)
    and high - value > WIDE_SHARE * frame_ms
end

---@param line BudgetField
---@param rounds SectionFigures[]
---@param frame_times number[] the frame's medians, sorted
---@return number? noisy the median's limit, if the rounds' noise leaves it too wide for the usual one
local function update_times(line, rounds, frame_times)
  local floor, unseen, hidden = 0, 0, false
  for _, round in ipairs(rounds) do
    floor, unseen = math.max(floor, round.floor), math.max(unseen, round.unseen)
    hidden = hidden or round.hidden == true
  end
  local frame_ms, got_faster, noisy = stats.median(frame_times), false, nil
  for _, name in ipairs(TIMES) do
    local values, field = values_of(rounds, name), file_syntax.find(line, name)
    local old, high = amount(field), values[#values]
    if hidden then
      if old and old < frame_times[#frame_times] then
        set(line, name, nil)
      end
    elseif high and (old or not field) then
      local new, usual = suggested_budget.limit(values, floor + unseen), stats.median(values)
      local is_tight = not old or old < math.max(high + unseen, (1 + KEPT_SHARE) * usual)
      local is_wide = not is_tight and old > KEPT_TIMES * new and old - new > WIDE_SHARE * frame_ms
      if name == "median" then -- a tail is too noisy to tell these by
        local limit = is_tight and new or math.min(old or new, new)
        got_faster = is_wide
        noisy = is_wide_time(NOISY_TIMES, limit, usual, floor + unseen, frame_ms) and limit or nil
      end
      if is_tight or (is_wide and got_faster) then
        set(line, name, ("%gms"):format(new))
      end
    end
  end
  return noisy
end

---@param line BudgetField
---@param rounds SectionFigures[]
local function update_counts(line, rounds)
  for _, name in ipairs(suggested_budget.COUNTS) do
    local values, field = values_of(rounds, name), file_syntax.find(line, name)
    local old, high = amount(field), values[#values]
    -- The frame's 0 stands for that of all its sections.
    if high and (old or (not field and (high > 0 or line.key == "frame"))) then
      local varies = values[1] < high
      local new = math.ceil(varies and suggested_budget.limit(values, 0) or high)
      if not old or old < high or old > (varies and KEPT_TIMES * new or new) then
        set(line, name, new)
      end
    end
  end
end

---@param line BudgetField
---@param rounds SectionFigures[]
local function update_shaders(line, rounds)
  for _, metric in ipairs(shader_statistics.METRICS) do
    local values, field = values_of(rounds, metric.name), file_syntax.find(line, metric.name)
    local old = amount(field)
    if not values[1] and old then
      set(line, metric.name, nil)
    elseif values[1] and (old or not field) then
      local worst, new = suggested_budget.shader_limit(metric, values)
      if not old or metrics.is_worse(metric, worst, old) or metrics.is_worse(metric, old, new) then
        set(line, metric.name, new)
      end
    end
  end
end

---Puts parents before their parts, and "light 2" before "light 10".
---@param key string
---@return string
local function sort_key(key)
  local padded = key:gsub("%d+", function(digits)
    return ("0"):rep(20 - #digits) .. digits
  end)
  return padded:gsub("/", "\1") .. "\0" .. key
end

---Adds a field at its place in the order, and moves no other.
---@param parent BudgetField
---@param key string
---@param order (fun(key: string): string)? what to sort by, if not the key itself
---@return BudgetField
local function add_field(parent, key, order)
  local function rank(name)
    return sort_key(order and order(name) or name)
  end
  local at, own = #parent.fields + 1, rank(key)
  while at > 1 and rank(parent.fields[at - 1].key) > own do
    at = at - 1
  end
  table.insert(parent.fields, at, { key = key, fields = {} })
  return parent.fields[at]
end

---@param key string
---@param medians number[] sorted
---@param limit number
---@return string
local function describe_noise(key, medians, limit)
  local low, high = format.value(medians[1], "ms"), format.value(medians[#medians], "ms")
  local room = format.change(100 * (limit / stats.median(medians) - 1))
  local noise = "%s took from %s to %s in the rounds, so its limit of %s lets %s through"
  return noise:format(key, low, high, format.value(limit, "ms"), room)
end

---Brings one run's entry in line with its rounds. What people added to it stays.
---@param root BudgetField
---@param device_name string
---@param run_name string
---@param rounds SectionFigures[][]
---@return integer changed how many lines were added, changed or removed
---@return string? noise of the first section whose limit has to be too wide
function margins.update(root, device_name, run_name, rounds)
  local device = budget_file.find_device(root, device_name) or add_field(root, device_name)
  local run = file_syntax.find(device, run_name) or add_field(device, run_name)
  local by_key, order = {}, {}
  for _, sections in ipairs(rounds) do
    for _, section in ipairs(sections) do
      if not by_key[section.key] then
        by_key[section.key] = {}
        table.insert(order, section.key)
      end
      table.insert(by_key[section.key], section)
    end
  end

  local count, lines, covered = #run.fields, {}, {}
  run.fields = tables.filter(run.fields, function(line)
    local own = section_paths.short(line.key)
    if by_key[own] then
      lines[own] = line
      return true
    end
    local matches = section_paths.matcher(line.key)
    local matched = tables.filter(order, function(key)
      return matches(section_paths.full(key))
    end)
    for _, key in ipairs(budget_file.stands_in(line) and matched or {}) do
      covered[key] = true
    end
    return matched[1] or select(2, budget_file.limits(line))
  end)
  local changed, noisy = count - #run.fields, {}

  local frame_times = values_of(by_key.frame, "median")
  for _, key in ipairs(order) do
    local line = lines[key] or (not covered[key] and add_field(run, key, section_paths.full))
    if line and line.value then -- short for a limit on the median
      line.fields, line.value = { { key = "median", value = line.value } }, nil
    end
    if line and line.fields then
      local wide = update_times(line, by_key[key], frame_times)
      if wide then
        table.insert(noisy, describe_noise(key, values_of(by_key[key], "median"), wide))
      end
      update_counts(line, by_key[key])
      update_shaders(line, by_key[key])
      if #by_key[key] < #rounds then
        set(line, "optional", true)
      end
      changed = changed + (line.source and 0 or 1)
    end
  end
  if changed > 0 then
    run.source, device.source = nil, nil
  end
  local others = #noisy > 1 and (" (%d sections are noisy)"):format(#noisy)
  return changed, noisy[1] and noisy[1] .. (others or "")
end

---@param check Check
---@param data RunData
---@param frame_ms number
---@return boolean
local function is_wide(check, data, frame_ms)
  local high, value = check.high, check.value
  if check.status ~= "passed" or check.share or not (high and value) then
    return false
  elseif tables.find(suggested_budget.COUNTS, check.metric) then
    return high > WIDE_COUNT * value
  elseif check.metric ~= "gpu" or check.statistic ~= "median" then
    return false
  end
  local needed = timer_error.floor(data.timer_error_ms, data.mode)
    + suggested_budget.unseen(data.mode, check.timer_doubt, value)
  return not (check.timer_doubt or {}).hidden
    and is_wide_time(WIDE_TIME, high, value, needed, frame_ms)
end

---Describes the limits that have far more room than this run needs, if there are any.
---@param checks Check[]
---@param data RunData
---@return string? description
---@return Check? first
function margins.too_wide(checks, data)
  local times = data:values(data.sections[1], metrics.find "gpu" --[[@as Metric]])
  local frame_ms = times and stats.median(times) or 0
  local wide = tables.filter(checks, function(check)
    return is_wide(check, data, frame_ms)
  end)
  if not wide[1] then
    return nil
  end
  local named = tables.map(table.move(wide, 1, 3, 1, {}), function(check)
    return ("%s %s is %s, with a limit of %s"):format(
      section_paths.short(check.path),
      check.metric,
      format.value(check.value, check.unit),
      format.value(check.high, check.unit)
    )
  end)
  named[#named + 1] = #wide > #named and ("and %d more"):format(#wide - #named) or nil
  return table.concat(named, "; "), wide[1]
end

return margins
