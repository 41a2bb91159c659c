-- Where and how one command's tests were measured.

local format = require "framegate.util.format"
local markup = require "framegate.output.report.html.markup"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_verdict = require "framegate.results.timer_verdict"
local wording = require "framegate.results.wording"

local h = markup.element

local invocation_view = {}

---@param check TimerCheck
---@param work "draw"|"compute"
---@return string
local function describe_verdict(check, work)
  if check[work] then
    return work .. ": " .. check[work]
  end
  local reason = timer_verdict.why_untrusted(check, "none", work == "compute")
  return ("%s: no GPU time, since %s"):format(work, reason)
end

---@param check TimerCheck
---@param device Device?
---@return Content
local function timer_check(check, device)
  local verdicts = { describe_verdict(check, "draw") }
  if device and device.compute then
    verdicts[2] = describe_verdict(check, "compute")
  end
  local rows = tables.map(check.loads, function(load, index)
    local row = { load.name, format.value(load.reference_ms, "ms") }
    for _, mode in ipairs { "async", "serial" } do
      local result = check.modes and check.modes[mode]
      local ratio = result and result.ratios[index]
      row[#row + 1] = ratio and ("×%.2f"):format(ratio) or "dropped"
    end
    return row
  end)
  local summary = table.concat(verdicts, ", ")
  local ratios = markup.table({ "known work", "true time", "async", "serial" }, "lrrr", rows)
  return ratios and markup.fold(summary, ratios) or summary
end

---@param invocation Invocation
---@return Markup
function invocation_view.render(invocation)
  local commit, shard, check = invocation.commit, invocation.shard, invocation.timer_check
  local other = invocation.other_api or {}
  return markup.facts {
    { "Device", invocation.device and wording.device(invocation.device) or "no device was opened" },
    { "Command", h("code", wording.command(invocation.command)) },
    {
      "Commit",
      commit and {
        h("code", { title = commit.id, text.line(commit.id:sub(1, 12)) }),
        " ",
        text.line(commit.subject or ""),
        commit.dirty and h("b.unmeasured", " with uncommitted changes"),
      },
    },
    { "Shard", shard and { shard.index, " of ", shard.count } },
    {
      "Started",
      ("%s, took %.1f s, framegate %s"):format(
        invocation.started,
        invocation.seconds,
        invocation.version
      ),
    },
    { "Timer check", check and timer_check(check, invocation.device) or "not run" },
    { "Second device", other.device and wording.device(other.device) },
    { "Its timer check", other.timer_check and timer_check(other.timer_check, other.device) },
  }
end

return invocation_view
