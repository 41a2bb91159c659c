-- A run store's series as one page: the commits that have steps, then each series, worst first.

local format = require "framegate.util.format"
local markup = require "framegate.output.report.html.markup"
local page = require "framegate.output.report.html.page"
local ranking = require "framegate.output.store.ranking"
local series_view = require "framegate.output.report.html.history_series"
local series_wording = require "framegate.output.store.series_wording"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local h = markup.element

local history = {}

-- A browser does not lay out what is folded, which keeps a page of thousands of series quick.
local CARDS, ROWS_IN_FOLD, COMMITS_SHOWN = 50, 200, 10

local TALLIES = {
  jumped = "with a jump at the end",
  steady = "with no step",
  short = "with too few points",
}

---@class HistoryOptions
---@field exact boolean every change is a step
---@field more_is_better boolean?
---@field listed boolean? lists every point

---@param ranked RankedSeries[]
---@return string
local function tally(ranked)
  local counts = {}
  for _, entry in ipairs(ranked) do
    counts[entry.trend] = (counts[entry.trend] or 0) + 1
  end
  local parts = tables.filter_map(ranking.TRENDS, function(trend)
    local words = TALLIES[trend] or series_view.label(trend, ranked[1].sign)
    return counts[trend] and format.value(counts[trend]) .. " " .. words
  end)
  return table.concat(parts, ", ")
end

---@param query SeriesQuery
---@return string
local function figure_of(query)
  return text.line(query.metric .. " " .. query.statistic)
end

---@param ranked RankedSeries[]
---@param query SeriesQuery
---@return string
function history.headline(ranked, query)
  if #ranked == 0 then
    return "no runs are recorded in this store"
  end
  return ("%s series of %s: %s"):format(format.value(#ranked), figure_of(query), tally(ranked))
end

---@param query SeriesQuery
---@return Markup
local function selection(query)
  return markup.facts {
    { "points", ("the last %d of each series, at most"):format(query.last) },
    { "sections", query.section and text.line(query.section) },
    { "tests", query.filters[1] and text.line(table.concat(query.filters, " or ")) },
    { "device", query.device and text.line(query.device) },
    { "timer", query.timer },
  }
end

---@param ranked RankedSeries[]
---@return Markup?
local function commits(ranked)
  local rows = tables.map(ranking.commits(ranked), function(commit)
    local row, step = commit.point.rows[1], commit.worst
    local change = series_view.change(ranking.change(step.before, step.after))
    local driver = series_wording.driver_change(ranked[commit.rank].series, step)
    return {
      h("code", series_wording.name(commit.point)),
      {
        h("bdi", text.line(row.subject or "")),
        driver and h("div.note", driver),
      },
      text.line(row.started or ""):match "^[^T]*",
      commit.up > 0 and format.value(commit.up),
      commit.down > 0 and format.value(commit.down),
      h("b." .. series_view.direction(ranked[commit.rank], step), change),
      h("a", { href = "#series-" .. commit.rank, series_view.name(ranked[commit.rank]) }),
    }
  end)
  ---@param first integer
  ---@param last integer
  ---@return Markup?
  local function part(first, last)
    local headings = { "commit", "subject", "measured", "series up", "down", "worst step", "in" }
    return markup.table(headings, "llrrrrl", table.move(rows, first, last, 1, {}))
  end
  local rest = part(COMMITS_SHOWN + 1, #rows)
  return markup.panel("Commits with steps", rows[1] and {
    part(1, COMMITS_SHOWN),
    rest and markup.fold(text.count(#rows - COMMITS_SHOWN, "more commit"), rest),
  })
end

---@param ranked RankedSeries[]
---@param options HistoryOptions
---@return Markup?
local function other_series(ranked, options)
  local folds = {}
  for first = CARDS + 1, #ranked, ROWS_IN_FOLD do
    local last = math.min(#ranked, first + ROWS_IN_FOLD - 1)
    local entries = table.move(ranked, first, last, 1, {})
    local rows = tables.map(entries, function(entry, place)
      return series_view.row(entry, "series-" .. first + place - 1, options)
    end)
    folds[#folds + 1] = markup.fold(
      ("%s to %s: %s"):format(format.value(first), format.value(last), tally(entries)),
      markup.table({ "", "series", "", "latest", "steps" }, "lllrl", rows)
    )
  end
  return folds[1] and h("article.skipped", { h("h2", "The other series"), folds })
end

---@param ranked RankedSeries[]
---@param query SeriesQuery
---@param options HistoryOptions
---@return string
function history.render(ranked, query, options)
  local title = "History: " .. history.headline(ranked, query)
  if #ranked == 0 then
    local advice = h("p", { "Add some with ", h("code", "framegate test --record STORE"), "." })
    return page.render(title, h("header", { h("h1", title), advice }))
  end
  local cards = {}
  for rank = 1, math.min(CARDS, #ranked) do
    cards[rank] = series_view.card(ranked[rank], "series-" .. rank, figure_of(query), options)
  end
  local counts = ("%s series: %s"):format(format.value(#ranked), tally(ranked))
  local order = "Worst first. A series is higher while its latest level is above its lowest one."
  if options.more_is_better then
    order =
      "Worst first, and more is better. A series is lower while its latest level is below its highest one."
  end
  return page.render(title, {
    h("header", {
      h("h1", "History of " .. figure_of(query)),
      h("p", h("b", counts)),
      h("p", order),
      selection(query),
      commits(ranked),
    }),
    h("main", { cards, other_series(ranked, options) }),
  })
end

return history
