-- Reads a PresentMon CSV file into its processes and their swap chains. The figures stay text.

local errors = require "framegate.util.errors"
local files = require "framegate.util.files"
local native = require "framegate.native"
local text = require "framegate.util.text"

local rows = {}

local MOST_BYTES, HEAD_BYTES = 512 << 20, 4096

-- What we read, and the columns that can give it, the best first. Letter case varies between releases.
local FIELDS = {
  name = { "Application" },
  id = { "ProcessID" },
  address = { "SwapChainAddress" },
  kind = { "FrameType" },
  time = {
    "TimeInSeconds",
    "TimeInMs",
    "TimeInQPC",
    "TimeInDateTime",
    "CPUStartTime",
    "CPUStartTimeInMs",
    "CPUStartTimeInSeconds",
    "CPUStartQPC",
    "CPUStartQPCTime",
    "CPUStartQPCTimeInMs",
    "CPUStartDateTime",
    "QPCTime",
  },
  between_presents = { "MsBetweenPresents" },
  between_starts = { "MsBetweenAppStart", "FrameTime" },
  gpu = { "MsGPUBusy", "GPUBusy", "msGPUActive" },
  cpu = { "MsCPUBusy", "CPUBusy" },
  wait_api = { "MsInPresentAPI", "CPUWait" },
}
local OF_A_FRAME = { "time", "between_presents", "between_starts", "gpu", "cpu", "wait_api" }

-- Every other FrameType is a frame that a driver or an upscaler made, such as "AMD AFMF".
local RENDERED =
  { application = true, notset = true, unspecified = true, unknown = true, na = true, [""] = true }

---@class PresentMonChain
---@field address string
---@field lines integer[] of the frames that the application rendered, in the file's order
---@field cells table<string, string[]> by field, for those frames
---@field generated integer

---@class PresentMonProcess
---@field name string
---@field id integer
---@field chains PresentMonChain[]
---@field by_address table<string, PresentMonChain>

---@class PresentMonFile
---@field path string
---@field delimiter string
---@field titles table<string, string> the column that each field comes from
---@field processes PresentMonProcess[]
---@field is_cut boolean? its last row is not whole, and was left out

---Spreadsheets and other tools put lines above the header.
---@param content string
---@return integer? offset
---@return integer line
---@return string delimiter
local function find_header(content)
  local number = 0
  for offset, line in content:sub(1, HEAD_BYTES):lower():gmatch "()([^\n]*)" do
    number = number + 1
    if line:find("processid", 1, true) and line:find("swapchainaddress", 1, true) then
      return math.tointeger(offset), number, line:match "[,;\t|]" or ","
    end
  end
  return nil, 0, ""
end

---@param head string
---@return boolean
function rows.has_header(head)
  return find_header(text.decode(head)) ~= nil
end

---@param file PresentMonFile
---@param line integer
---@param problem string a format
---@param ... any
function rows.refuse(file, line, problem, ...)
  errors.raise(text.line(("%s:%d: %s"):format(file.path, line, problem:format(...))))
end

---The same text for the same address, however many zeros it is padded with.
---@param cell string
---@return string
function rows.address(cell)
  local digits = cell:match "^0[xX]0*(%x+)$"
  return digits and "0x" .. digits:upper() or cell
end

---@param cells string[]
---@return integer count without the empty ones at the end
local function filled(cells)
  local count = #cells
  while cells[count] == "" do
    count = count - 1
  end
  return count
end

---@param file PresentMonFile
---@param cells string[]
---@param line integer
---@return table<string, integer> columns by field
local function read_header(file, cells, line)
  local by_title, repeated, columns = {}, {}, {}
  for column, cell in ipairs(cells) do
    local title = cell:lower():match "[%w_].*" or ""
    repeated[title], by_title[title] = by_title[title] ~= nil, column
  end
  for field, titles in pairs(FIELDS) do
    for _, title in ipairs(titles) do
      if by_title[title:lower()] and not columns[field] then
        if repeated[title:lower()] then
          rows.refuse(file, line, "there are two columns %s", title)
        end
        columns[field], file.titles[field] = by_title[title:lower()], title
      end
    end
  end
  for _, field in ipairs { "name", "id", "address" } do
    if not columns[field] then
      rows.refuse(file, line, "the header has no column %s", FIELDS[field][1])
    end
  end
  return columns
end

---@param file PresentMonFile
---@param name string
---@param id_cell string
---@param line integer
---@return PresentMonProcess
local function process_of(file, name, id_cell, line)
  local digits = id_cell:match "^%d+$" or id_cell:match "^(%d+)[.,]00?$"
  local id = digits and #digits <= 10 and math.tointeger(tonumber(digits))
  if id_cell:lower() == "processid" then
    rows.refuse(file, line, "a second header; give each recording a file of its own")
  elseif not id then
    rows.refuse(file, line, 'ProcessID is "%s", which is not a plain whole number', id_cell)
  end
  return { name = name, id = id, chains = {}, by_address = {} }
end

---@param process PresentMonProcess
---@param address string
---@return PresentMonChain
local function chain_of(process, address)
  local chain = process.by_address[address]
  if not chain then
    chain = { address = address, lines = {}, cells = {}, generated = 0 }
    for _, field in ipairs(OF_A_FRAME) do
      chain.cells[field] = {}
    end
    process.by_address[address] = chain
    table.insert(process.chains, chain)
  end
  return chain
end

---@param file PresentMonFile
---@param columns table<string, integer>
---@return fun(cells: string[], line: integer)
local function row_adder(file, columns)
  local known = {}
  return function(cells, line)
    local found = process_of(file, cells[columns.name], cells[columns.id], line)
    local key = found.id .. " " .. found.name -- Windows uses an id again
    if not known[key] then
      known[key] = found
      table.insert(file.processes, found)
    end
    local chain = chain_of(known[key], rows.address(cells[columns.address]))
    if columns.kind and not RENDERED[cells[columns.kind]:lower()] then
      chain.generated = chain.generated + 1
      return
    end
    local frame = #chain.lines + 1
    chain.lines[frame] = line
    for field, column in pairs(chain.cells) do
      column[frame] = cells[columns[field]]
    end
  end
end

---@param path string
---@return PresentMonFile
function rows.read(path)
  local bytes, problem = files.read(path, MOST_BYTES)
  if not bytes then
    errors.raise("cannot read %s", problem)
  end
  local content = text.decode(bytes --[[@as string]])
  local offset, header_line, delimiter = find_header(content)
  if not offset then
    errors.raise(
      "%s is not a PresentMon CSV file: it has no header with ProcessID and SwapChainAddress",
      path
    )
  end
  local file = { path = path, delimiter = delimiter, titles = {}, processes = {} }
  local add_row, width, ends_in_figure
  local function on_row(cells, number, has_newline)
    local line, count = header_line + number - 1, filled(cells)
    if not add_row then
      local columns = read_header(file, cells, line)
      add_row, width = row_adder(file, columns), count
      for _, field in ipairs(OF_A_FRAME) do
        ends_in_figure = ends_in_figure or (field ~= "time" and columns[field] == width)
      end
    elseif count == 0 then
      return
    elseif not has_newline and (#cells < width or ends_in_figure and cells[width]:find "^%d*$") then
      file.is_cut = true -- "1" may be what is left of "12.5"
    elseif #cells < width or count > width then
      rows.refuse(file, line, "the row has %s, and the header %d", text.count(count, "cell"), width)
    else
      add_row(cells, line)
    end
  end
  local bad_row = native.csv.each_row(content:sub(offset --[[@as integer]]), delimiter, on_row)
  if bad_row then
    rows.refuse(file, header_line + bad_row - 1, "a quotation mark is misplaced, or never closed")
  end
  return file
end

return rows
