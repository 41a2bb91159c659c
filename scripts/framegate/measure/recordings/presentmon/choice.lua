-- Which process of a PresentMon file is meant, and which of its swap chains.

local columns = require "framegate.util.columns"
local errors = require "framegate.util.errors"
local rows = require "framegate.measure.recordings.presentmon.rows"
local run_doubts = require "framegate.results.run_doubts"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local choice = {}

local MOST_NAMED = 20

---@param chain PresentMonChain
---@return number ms roughly: cells that are no plain number count as 0
local function gpu_total(chain)
  local total = 0.0
  for _, cell in ipairs(chain.cells.gpu) do
    total = total + (tonumber((cell:gsub(",", "."))) or 0)
  end
  return total
end

---@param process PresentMonProcess
---@return PresentMonChain[] chains the main one first: it has the most frames, or else GPU time
local function ranked_chains(process)
  local chains, totals = tables.merge(process.chains), {}
  for _, chain in ipairs(chains) do
    totals[chain] = chains[2] and gpu_total(chain)
  end
  table.sort(chains, function(a, b)
    if #a.lines ~= #b.lines then
      return #a.lines > #b.lines
    elseif totals[a] > totals[b] or totals[a] < totals[b] then
      return totals[a] > totals[b]
    end
    return a.address < b.address
  end)
  return chains
end

---@param names string[]
---@return string
local function listed(names)
  return text.line(text.list(names, MOST_NAMED))
end

---@param chains PresentMonChain[]
---@return string
local function list_chains(chains)
  return listed(tables.map(chains, function(chain)
    return ("%s (%s)"):format(chain.address, text.count(#chain.lines, "frame"))
  end))
end

---@param processes PresentMonProcess[]
---@return string
local function list_processes(processes)
  return listed(tables.map(processes, function(process)
    return ("%s (%d)"):format(process.name, process.id)
  end))
end

---@param file PresentMonFile
local function require_frames(file)
  if not file.processes[1] then
    errors.unmeasured(file.path .. ": it has no frames")
  end
end

---@param file PresentMonFile
---@return string[] lines a table, with a row for each swap chain
function choice.table(file)
  require_frames(file)
  local lines = { { "pid", "name", "swap chain", "frames" } }
  for _, process in ipairs(file.processes) do
    for _, chain in ipairs(ranked_chains(process)) do
      local name, address = text.line(process.name), text.line(chain.address)
      table.insert(lines, { tostring(process.id), name, address, tostring(#chain.lines) })
    end
  end
  return columns.align(lines, "rllr")
end

---@param file PresentMonFile
---@param wanted (string|integer)?
---@return PresentMonProcess
function choice.process(file, wanted)
  require_frames(file)
  local typed = tostring(wanted):lower()
  local found = tables.filter(file.processes, function(process)
    local name = process.name:lower()
    return not wanted or typed == tostring(process.id) or typed == name or typed .. ".exe" == name
  end)
  if not found[1] then
    errors.raise(
      '%s has no process "%s"; it has %s',
      file.path,
      wanted,
      list_processes(file.processes)
    )
  elseif found[2] then
    local problem = "%s has %d processes%s: %s; give fg.load one's name or id as `process`"
    local which = wanted and (' that match "%s"'):format(wanted) or ""
    errors.raise(problem, file.path, #found, which, list_processes(found))
  end
  return found[1]
end

---@param file PresentMonFile
---@param process PresentMonProcess
---@param wanted string? an address
---@return PresentMonChain
---@return string? warning what was left out
function choice.chain(file, process, wanted)
  local chains = ranked_chains(process)
  for _, chain in ipairs(chains) do
    if not (chain.address:find "^0x%x+$" or chain.address:find "^%x+$") then
      local problem = 'SwapChainAddress is "%s", not a whole address, so the swap chains cannot be '
        .. "told apart; load the file that PresentMon wrote"
      errors.raise(text.line(file.path .. ": " .. problem:format(chain.address)))
    end
  end
  local main = chains[1]
  if wanted then
    main = process.by_address[rows.address(wanted)]
    if not main then
      errors.raise(
        '%s has no swap chain "%s"; the process has %s',
        file.path,
        wanted,
        list_chains(chains)
      )
    end
  end
  table.remove(chains, tables.find(chains, main))
  if not chains[1] then
    return main
  end
  local warning = ("left out %s: %s; the figures are of %s"):format(
    text.count(#chains, "other swap chain"),
    list_chains(chains),
    list_chains { main }
  )
  local others_ms = 0.0
  for _, chain in ipairs(chains) do
    others_ms = others_ms + gpu_total(chain)
  end
  -- A menu can have more frames than the level that follows it.
  if not wanted and others_ms > 2 * gpu_total(main) then
    warning = run_doubts.OPENING.not_timed
      .. "most of the process's GPU work; choose with `swap_chain`; "
      .. warning
  end
  return main, warning
end

return choice
