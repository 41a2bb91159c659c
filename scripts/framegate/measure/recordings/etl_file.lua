-- Walks the container of a Windows event trace (.etl): buffers, each a header and then records.
-- The first record describes the session. Nothing here knows what an event means.

local files = require "framegate.util.files"
local run_doubts = require "framegate.results.run_doubts"
local text = require "framegate.util.text"

local etl_file = {}

local BUFFER_HEADER_BYTES, MOST_BUFFER_BYTES = 72, 1 << 26
local SYSTEM_HEADER_BYTES, EVENT_HEADER_BYTES = 32, 80
local PADDING = 0xFFFFFFFF
local CIRCULAR_MODE, COMPRESSED_MODE, COMPRESSED_BUFFER = 0x2, 0x4000000, 0x40
local HAS_EXTENDED_DATA, FROM_32_BITS, FROM_64_BITS = 0x1, 0x20, 0x40
local SYSTEM_TIME_CLOCK, CYCLE_CLOCK = 2, 3

-- Kinds of record. The first two give the size of their writer's pointers.
local SYSTEM_RECORDS = { [1] = 4, [2] = 8 }
local EVENT_RECORDS = { [18] = 4, [19] = 8 }
local SIZE_COMES_SECOND = { true, true, true, true, [16] = true, [17] = true }

local COMPRESSED = "it is compressed; record it with logman, which does not compress"

---@class EtlSession
---@field began integer in ticks
---@field ticks_per_ms number
---@field stopped boolean the header is only completed then
---@field circular boolean
---@field most_bytes integer of the file; 0 for no limit
---@field buffer_bytes integer
---@field buffers_written integer
---@field events_lost integer
---@field buffers_lost integer

---@class EtlEvent
---@field provider string its GUID, as stored
---@field id integer
---@field ms number since the session began
---@field pointer_bytes integer
---@field payload string

---@class EtlSummary
---@field buffers integer
---@field records integer
---@field warnings string[]

---@alias EtlWanted table<string, table<integer, any>> by provider and event id
---@alias EtlVisitor fun(event: EtlEvent): string? gives what is wrong with the event

---@param guid string as Windows prints it
---@return string bytes as a trace stores it
function etl_file.guid(guid)
  local bytes = guid:gsub("%-?(%x%x)", function(pair)
    return string.char(tonumber(pair, 16))
  end)
  return ("<I4I2I2c8"):pack((">I4I2I2c8"):unpack(bytes))
end

---@param head string the first bytes of a file
---@return boolean
function etl_file.is_trace(head)
  if #head < BUFFER_HEADER_BYTES + 8 then
    return false
  end
  local kind, flags, _, hook = ("<BBI2I2"):unpack(head, BUFFER_HEADER_BYTES + 3)
  return SYSTEM_RECORDS[kind] ~= nil and flags == 0xC0 and hook == 0
end

---Reads the TRACE_LOGFILE_HEADER.
---@param head string
---@return EtlSession?
---@return string? problem
local function read_session(head)
  if head:find "^PK\3\4" or head:find "^\x1f\x8b" or head:find "^7z\xbc\xaf" then
    return nil, "it is compressed; unpack it first"
  elseif not etl_file.is_trace(head) then
    local is_compressed = #head > BUFFER_HEADER_BYTES
      and ("<I4"):unpack(head) <= MOST_BUFFER_BYTES
      and ("<I2"):unpack(head, 53) & COMPRESSED_BUFFER ~= 0
    return nil, is_compressed and COMPRESSED or "it does not begin as a Windows event trace does"
  end
  local start = BUFFER_HEADER_BYTES + SYSTEM_HEADER_BYTES + 1
  -- Two pointers and a time zone come before the clock.
  local clock_at = start + 232 + 2 * SYSTEM_RECORDS[head:byte(BUFFER_HEADER_BYTES + 3)]
  if #head < clock_at + 31 then
    return nil, "it is cut short, within its header"
  end
  local ended, _, most_mib, mode, written, _, _, events_lost, mhz = ("<i8I4I4I4I4I4I4I4I4"):unpack(
    head,
    start + 16
  )
  local frequency, _, clock, buffers_lost = ("<i8i8I4I4"):unpack(head, clock_at + 8)
  if clock == SYSTEM_TIME_CLOCK then
    frequency = 10000000
  elseif clock == CYCLE_CLOCK then
    frequency = mhz * 1000000
  end
  if mode & COMPRESSED_MODE ~= 0 then
    return nil, COMPRESSED
  elseif frequency < 1000 then
    return nil, "its header is damaged: the clock has no frequency"
  end
  return {
    began = ("<i8"):unpack(head, BUFFER_HEADER_BYTES + 17),
    ticks_per_ms = frequency / 1000,
    stopped = ended ~= 0,
    circular = mode & CIRCULAR_MODE ~= 0,
    most_bytes = most_mib << 20,
    buffer_bytes = ("<I4"):unpack(head, start),
    buffers_written = written,
    events_lost = events_lost,
    buffers_lost = buffers_lost,
  }
end

---@param record string with an EVENT_HEADER
---@param session EtlSession
---@return EtlEvent? event nil if its extended data overruns it
local function read_event(record, session)
  local kind, _, flags, _, _, _, ticks, provider, id = ("<BBI2I2I4I4i8c16I2"):unpack(record, 3)
  local offset, has_more = EVENT_HEADER_BYTES, flags & HAS_EXTENDED_DATA ~= 0
  while has_more do
    if offset + 8 > #record then
      return nil
    end
    local _, _, link, size = ("<I2I2I2I2"):unpack(record, offset + 1)
    offset, has_more = offset + 8 + (size + 7 & ~7), link & 1 ~= 0
  end
  local pointer_bytes = EVENT_RECORDS[kind]
  if flags & FROM_32_BITS ~= 0 then
    pointer_bytes = 4
  elseif flags & FROM_64_BITS ~= 0 then
    pointer_bytes = 8
  end
  return {
    provider = provider,
    id = id,
    ms = (ticks - session.began) / session.ticks_per_ms,
    pointer_bytes = pointer_bytes,
    payload = record:sub(offset + 1),
  }
end

---@class EtlWalk: EtlSummary
---@field session EtlSession
---@field wanted EtlWanted
---@field visit EtlVisitor

---@param walk EtlWalk
---@param buffer string
---@return string? problem
---@return integer? offset of the problem, in the buffer
local function walk_buffer(walk, buffer)
  local filled = ("<I4"):unpack(buffer, 49)
  if filled == 0 then
    filled = ("<I4"):unpack(buffer, 5)
  end
  if filled < BUFFER_HEADER_BYTES or filled > #buffer then
    return "a buffer's contents do not fit it", 0
  end
  local offset = BUFFER_HEADER_BYTES
  while offset + 8 <= filled do
    local marker, second = ("<I4I2"):unpack(buffer, offset + 1)
    if marker == PADDING then
      break
    elseif marker >> 31 == 0 then
      return "no record begins there", offset
    end
    local kind = marker >> 24 == 0xC0 and marker >> 16 & 0xFF or 0
    local size = SIZE_COMES_SECOND[kind] and second or marker & 0xFFFF
    if size < (EVENT_RECORDS[kind] and EVENT_HEADER_BYTES or 8) or offset + size > filled then
      return "a record has an impossible size", offset
    end
    local ids = EVENT_RECORDS[kind] and walk.wanted[buffer:sub(offset + 25, offset + 40)]
    if ids and ids[("<I2"):unpack(buffer, offset + 41)] then
      local event = read_event(buffer:sub(offset + 1, offset + size), walk.session)
      local problem = not event and "an event's extended data overruns it"
        or walk.visit(event --[[@as EtlEvent]])
      if problem then
        return problem, offset
      end
    end
    walk.records, offset = walk.records + 1, offset + (size + 7 & ~7)
  end
end

---@param walk EtlWalk
---@param file file*
---@return string? problem
local function walk_buffers(walk, file)
  local session = walk.session
  while true do
    local start = file:seek()
    local header, cause = file:read(BUFFER_HEADER_BYTES)
    -- A file that was made at its full size ends in zeros.
    local is_unused = header and not header:find "[^\0]" and walk.buffers >= session.buffers_written
    if not header or is_unused then
      return cause
    end
    local cut = ("it is cut short, within buffer %d"):format(walk.buffers + 1)
    if #header < BUFFER_HEADER_BYTES then
      return cut
    end
    local size = ("<I4"):unpack(header)
    if size < BUFFER_HEADER_BYTES or size > MOST_BUFFER_BYTES then
      return ("it is damaged at byte %d: a buffer has an impossible size"):format(start)
    elseif ("<I2"):unpack(header, 53) & COMPRESSED_BUFFER ~= 0 then
      return COMPRESSED
    end
    local buffer = header .. (file:read(size - #header) or "")
    if #buffer < size then
      return cut
    end
    local problem, offset = walk_buffer(walk, buffer)
    if problem then
      return ("it is damaged at byte %d: %s"):format(start + offset, problem)
    end
    walk.buffers = walk.buffers + 1
  end
end

---@param session EtlSession
---@param is_full boolean the file has reached its limit
---@return string[]
local function warnings_of(session, is_full)
  local warnings = {}
  for _, lost in ipairs { { session.events_lost, "event" }, { session.buffers_lost, "buffer" } } do
    if lost[1] > 0 then
      local warning = run_doubts.OPENING.partial_trace
        .. "lost %s, so a peak may be missing; give logman a larger -bs and -nb"
      warnings[#warnings + 1] = warning:format(text.count(lost[1], lost[2]))
    end
  end
  if not session.stopped then
    warnings[#warnings + 1] = run_doubts.OPENING.partial_trace
      .. "was never stopped, so its last events may be missing"
  end
  if is_full then
    local warning = run_doubts.OPENING.partial_trace
      .. "reached its size limit, so its %s events may be missing"
    warnings[#warnings + 1] = warning:format(session.circular and "first" or "last")
  end
  return warnings
end

---Visits the wanted events in the file's order, which is not that of time.
---@param path string
---@param wanted EtlWanted
---@param visit EtlVisitor
---@return EtlSummary?
---@return string? problem which names the file
function etl_file.walk(path, wanted, visit)
  local file <close>, problem = files.open(path)
  if not file then
    return nil, problem
  end
  local head, cause = file:read(512)
  local session, fault = read_session(head or "")
  if not session then
    return nil, ("%s: %s"):format(path, cause or fault)
  end
  file:seek "set"
  ---@type EtlWalk
  local walk =
    { session = session, wanted = wanted, visit = visit, buffers = 0, records = 0, warnings = {} }
  problem = walk_buffers(walk, file)
  local is_full = session.most_bytes > 0
    and (walk.buffers + 1) * session.buffer_bytes > session.most_bytes
  if
    not problem
    and walk.buffers < session.buffers_written
    and not (session.circular and is_full)
  then
    problem = ("it is cut short, after %d of its %d buffers"):format(
      walk.buffers,
      session.buffers_written
    )
  end
  if problem then
    return nil, ("%s: %s"):format(path, problem)
  end
  return { buffers = walk.buffers, records = walk.records, warnings = warnings_of(session, is_full) }
end

return etl_file
