-- Writes Windows event traces (.etl) with the kernel's events for GPU memory and for processes.

local traces = {}

local MIB, BEGAN, TICKS_PER_MS = 1 << 20, 5000000, 10000
local DXGKRNL = "\x5a\xc4\x2e\x80\x99\x1e\x83\x4b\x99\x20\x87\xc9\x82\x77\xba\x9d"
local KERNEL_PROCESS = "\xd6\x2c\xfb\x22\x7b\x0e\x2b\x42\xa0\xc7\x2f\xad\x1f\xd0\xe7\x16"

-- A list for each processor's buffer. Sizes are in MiB.
traces.GAME = {
  {
    { ms = 30, pid = 1234, usage = 900, old = 100 },
    { ms = 35, pid = 1234, budget = 3000, old = 4000 },
    { ms = 50, pid = 1234, usage = 0, old = 200, writer = 4 },
    { ms = 51, pid = 1234, usage = 0, old = 16, group = 1, writer = 4 },
  },
  {
    { ms = 1, pid = 1234, start = "Game.exe" },
    { ms = 5, pid = 1234, budget = 4000, old = 0 },
    { ms = 10, pid = 1234, usage = 100, old = 0, extended = true },
    { ms = 15, pid = 88, usage = 64, old = 0, writer = 1234 },
    { ms = 20, pid = 1234, usage = 16, old = 0, group = 1 },
    { ms = 25, pid = 1234, usage = 7000, old = 0, provider = ("x"):rep(16) },
    { ms = 40, pid = 1234, usage = 200, old = 900 },
  },
}

local function padded(record)
  return record .. ("\0"):rep(-#record % 8)
end

local function payload_of(event, bits)
  if event.start then
    local image = ("\\Device\\HarddiskVolume3\\" .. event.start .. "\0"):gsub(".", "%0\0")
    return KERNEL_PROCESS, 1, ("<I4I8I4I4I4"):pack(event.pid, 0, 4, 1, 0) .. image
  end
  local new, adapter = (event.usage or event.budget) * MIB, event.adapter or 0xa000
  local fields = ("<I8I8I%dI4I2")
    :format(bits // 8)
    :pack(new, event.old * MIB, adapter, event.pid, 0)
  fields = fields .. (event.budget and "\2\2\1\1" or "") .. string.char(event.group or 0)
  return event.provider or DXGKRNL, event.budget and 366 or 367, fields:sub(1, event.bytes)
end

local function record_of(event, bits)
  local provider, id, payload = payload_of(event, bits)
  local flags = bits == 32 and 0x20 or 0x40
  if event.extended then
    flags, payload = flags | 1, padded(("<I2I2I2s2"):pack(24, 5, 0, "a stack trace")) .. payload
  end
  local marker = ("<I2BBI2I2"):pack(80 + #payload, bits == 32 and 18 or 19, 0xC0, flags, 0)
  local ticks = BEGAN + event.ms * TICKS_PER_MS
  local origin = ("<I4I4I8c16c40"):pack(
    1,
    event.writer or event.pid,
    ticks,
    provider,
    ("<I2"):pack(id)
  )
  return padded(marker .. origin .. payload)
end

local function buffer_of(records, size, flags)
  local filled = 72 + #records
  local header = ("<I4I4I4c36I4I2c18"):pack(size, filled, filled, "", filled, flags or 0, "")
  return header .. records .. ("\xff"):rep(size - filled)
end

--- Options: bits, buffer_bytes, buffer_flags, mode, most_mib, written, lost, buffers_lost and ended.
function traces.file(buffers, options)
  local own = setmetatable(options or {}, {
    __index = { bits = 64, buffer_bytes = 1024, mode = 1, most_mib = 0, lost = 0, buffers_lost = 0 },
  })
  local bits, size = own.bits, own.buffer_bytes
  local session = ("<I4I4I4I4I8I4"):pack(size, 0x0501000a, 19041, #buffers, own.ended or 1, 156250)
    .. ("<I4I4I4"):pack(own.most_mib, own.mode, own.written or #buffers + 1)
    .. ("<I4I4I4I4"):pack(1, bits // 8, own.lost, 3000)
    .. ("\0"):rep(bits // 4 + 176)
    .. ("<I8I8I8I4I4"):pack(0, 1000 * TICKS_PER_MS, 0, 1, own.buffers_lost)
  local header = ("<I2BBI2I2I4I4I8I8"):pack(2, bits // 32, 0xC0, 32 + #session, 0, 1, 1, BEGAN, 0)
  local parts = { buffer_of(padded(header .. session), size) }
  for number, events in ipairs(buffers) do
    local records = {}
    for at, event in ipairs(events) do
      records[at] = record_of(event, bits)
    end
    parts[number + 1] = buffer_of(table.concat(records), size, own.buffer_flags)
  end
  return table.concat(parts)
end

return traces
