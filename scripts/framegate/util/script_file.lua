-- fg.file: a file that a script names. Its path is relative to the script, not to the working folder.

local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local options = require "framegate.util.options"

local script_file = {}

---@class File: fg.File
local File = {}
local FILE = options.strict("file", File)

---@param self File
---@return string
function FILE.__tostring(self)
  return self.path
end

---@return string
function File:read()
  local bytes, problem = files.read(self.path, (1 << 31) - 1)
  if not bytes then
    errors.raise("cannot read %s", problem)
  end
  return bytes --[[@as string]]
end

---A path as the shell gives it, and so not beside any script.
---@param path string
---@return File
function script_file.at(path)
  return setmetatable({ path = path }, FILE)
end

---The folder of the calling script, or the working one if there is none.
---@return string
function script_file.script_folder()
  local script = (errors.place() or ""):gsub(":%d+$", "") -- a place is "file:line"
  return filepath.folder(script)
end

---@param path string
---@return File
function script_file.new(path)
  options.check_value("fg.file", "the path", path, options.name)
  return script_file.at(filepath.join(script_file.script_folder(), (path:gsub("\\", "/"))))
end

---Text that is part of another file, as a pass is of a Shadertoy export.
---@param path string what messages call it
---@param text string
---@return File
function script_file.within(path, text)
  return setmetatable({ path = path, text = text }, FILE)
end

---@param value any
---@return boolean
function script_file.is(value)
  return getmetatable(value) == FILE
end

---Where an option wants a file, a string names one as fg.file does.
---@param given string|fg.File
---@return string
function script_file.path_of(given)
  if script_file.is(given) then
    return given.path
  end
  return script_file.new(given --[[@as string]]).path
end

---@type Rule
script_file.or_string = {
  expects = "a string or an fg.file",
  accepts = function(value)
    return type(value) == "string" or script_file.is(value)
  end,
}

return script_file
