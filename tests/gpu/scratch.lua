-- Folders of files for the tests of what users save.

local fg = require "framegate"

local scratch = {}

local Folder = {}
Folder.__index = Folder

--- Hold it in a <close> variable. Its name has a space and an accent, as users' folders do.
function scratch.folder(files)
  local pipe <close> = io.popen "mktemp -d --tmpdir 'my café.XXXXXX'"
  local folder = setmetatable({ path = assert(pipe:read "l", "mktemp failed") }, Folder)
  for name, content in pairs(files or {}) do
    folder:write(name, content)
  end
  return folder
end

function Folder:__close()
  os.execute(("rm -rf '%s'"):format(self.path))
end

function Folder:write(name, content)
  if name:find "/" then
    os.execute(("mkdir -p '%s/%s'"):format(self.path, name:match "(.*)/"))
  end
  local file <close> = assert(io.open(self.path .. "/" .. name, "wb"))
  file:write(content)
  return self:file(name)
end

function Folder:file(name)
  return fg.file(self.path .. "/" .. name)
end

local function utf16(text, order)
  return (
    ("\u{FEFF}" .. text):gsub(utf8.charpattern, function(character)
      return string.pack(order .. "I2", utf8.codepoint(character))
    end)
  )
end

--- The text as various editors save it, by name.
function scratch.as_saved(text)
  local windows = text:gsub("\n", "\r\n")
  return {
    bom = "\u{FEFF}" .. text,
    crlf = windows,
    cr = text:gsub("\n", "\r"),
    utf16le = utf16(windows, "<"),
    utf16be = utf16(text, ">"),
    latin1 = text:gsub("é", "\xE9"),
    unended = text:gsub("\n$", ""),
    indented = text:gsub("\n", " \t\n\n  "),
  }
end

--- An uncompressed TGA, from rows of RGBA that start at the top.
function scratch.tga(width, height, rgba)
  local header = string.pack("<xxBxxxxxxxxxI2I2BB", 2, width, height, 32, 0x28)
  return header .. rgba:gsub("(.)(.)(.)(.)", "%3%2%1%4")
end

return scratch
