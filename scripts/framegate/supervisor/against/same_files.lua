-- Finds what the base and the new side had in common that they should not: a change there is not seen.

local base_folders = require "framegate.util.base_folders"
local native = require "framegate.native"
local tables = require "framegate.util.tables"

local same_files = {}

---The machine's own files are the same for both sides, and no change to a checkout alters them.
---@param path string
---@return boolean
local function is_system_file(path)
  local top = path:match "^/([^/]+)/"
  return top == "usr" or top == "etc" or top == "dev" or top == "lib" or top == "lib64"
end

---@param base Base
---@param sides Sides
---@param program ProgramFiles? the base's
---@return string? doubt
function same_files.read_by_both(base, sides, program)
  local shared = tables.filter(tables.keys(sides.base.files), function(path)
    local is_input = base_folders.on_new_side(base, path)
      or (sides.new.files[path] and not is_system_file(path))
    return is_input and native.system.kind(path) == "file"
  end)
  for _, list in ipairs(program and { program.libraries, program.inputs } or {}) do
    tables.append(
      shared,
      tables.filter(list, function(path)
        return base_folders.on_new_side(base, path)
      end)
    )
  end
  if not shared[1] then
    return nil
  end
  local more = shared[2] and (" and %d more"):format(#shared - 1) or ""
  return ("both sides read %s%s, so a change there is not seen"):format(shared[1], more)
end

---A build that installs to a fixed place replaces the new side's files with the base's.
---@param base Base
---@param sides Sides
---@param first_round table<"base"|"new", { program: ProgramFiles? }>
---@return string? reason why the run cannot be compared
function same_files.overwritten_by_build(base, sides, first_round)
  local used = {}
  for _, side in ipairs { "new", "base" } do
    local program = first_round[side].program
    if program then
      tables.append(used, { program.executable })
      tables.append(used, program.libraries)
      tables.append(used, program.inputs)
    end
    tables.append(used, tables.keys(sides[side].files))
  end
  return base:written_outside(used)
end

---Every test has a working folder on each side. It holds a program's data if the script says so, or if
---the program is one of the distribution's, which no revision could have built.
---@param files ProgramFiles
---@return string
local function data_of(files)
  local executable = files.executable or ""
  local is_packaged = is_system_file(executable) and not executable:find "^/usr/local/"
  local cwd = (files.has_own_cwd or is_packaged) and files.cwd or ""
  return table.concat(files.inputs, "\0") .. "\0" .. cwd
end

---An engine that is installed on the machine is rightly the same, if it is given each side's own data.
---@param base Base
---@param old ProgramFiles?
---@param new ProgramFiles?
---@return string? warning
---@return boolean? is_doubt
function same_files.executable(base, old, new)
  if not (old and new and old.executable and old.executable == new.executable) then
    return nil
  end
  local warning = "both sides are the same executable, " .. new.executable
  if data_of(old) == data_of(new) then
    return warning .. ", and its arguments and cwd name no file that differs", true
  elseif base_folders.on_new_side(base, old.executable) then
    return warning, true
  end
end

return same_files
