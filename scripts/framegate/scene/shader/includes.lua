-- Joins GLSL and what it includes into one list of lines, each of which knows where it came from.
--
-- Conditions are left to the driver's preprocessor. So an #include under one is expanded either
-- way, and if that fails it becomes an #error, which counts only if the driver reaches it.
-- glslang's own #include would decide them with other macros than the driver's, has no #pragma once,
-- and takes no #version from an included file.

local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local units = require "framegate.scene.shader.unit"

local includes = {}

local MAX_DEPTH, MAX_INCLUDES, MAX_LINES, MAX_BYTES = 64, 10000, 500000, 64 << 20
local SHOWN_BYTES = 200
local MORE_FOLDERS = "; include_dirs adds folders, or --set include_dir=DIR for a shader on its own"

-- These only announce #include, and few drivers know them.
local INCLUDE_EXTENSIONS = {
  GL_GOOGLE_include_directive = true,
  GL_GOOGLE_cpp_style_line_directive = true,
  GL_ARB_shading_language_include = true,
}

-- What to do in the place of each.
local EDITOR_DIRECTIVES = {
  iChannel = "give the input with --set channel0=IMAGE, or --set buffer_a=FILE --set channel0=buffer_a",
  iUniform = "make its variable a constant",
  iKeyboard = "read the keys from --set channel0=keyboard",
}

---@class Line
---@field code string
---@field unit GlslUnit?
---@field number integer?
---@field problem string? what an #error of ours stands for

---The state of one shader stage while its files and strings are added.
---@class Expansion
---@field lines Line[]
---@field version string? of the first #version, in whichever file
---@field version_line Line?
---@field extensions Line[] GLSL wants them before any code, which an include may have brought
---@field include_dirs string[]
---@field units table<string, GlslUnit> by real path
---@field unit_count integer
---@field include_count integer
---@field bytes integer
---@field branches table<GlslUnit, boolean>[] the files seen at the top level, and in each open #if
---@field defined table<string, any> macros that may be defined by now
---@field open GlslUnit[] outermost first
local Expansion = {}
Expansion.__index = Expansion

---@param line string
---@return string? name
---@return string rest
local function directive_of(line)
  return line:match "^%s*#%s*(%a+)%s*(.*)"
end

---Whether a directive is kept from the driver. With #line, errors would name lines that are not
---those of the files.
---@param name string?
---@param rest string
---@return boolean
local function is_dropped(name, rest)
  if name == "pragma" then
    return rest:find "^once%s*$" ~= nil
  elseif name == "extension" then
    return INCLUDE_EXTENSIONS[rest:match "[%w_]*"] == true
  end
  return name == "line"
end

---Each message after the line's place, and below them the line as it was written.
---@param line Line
---@param messages string[]
---@return string
function includes.describe(line, messages)
  local shown, place = line.code, "defines: "
  if line.unit then
    shown = line.unit.written[line.number] or line.code
    place = line.unit.origin .. line.number .. ": "
  end
  return ("%s%s\n    %s"):format(
    place,
    table.concat(messages, "\n" .. place),
    (shown:match "%S.*" or ""):sub(1, SHOWN_BYTES)
  )
end

---Reads a file, once however often it is included.
---@param path string
---@return GlslUnit? unit
---@return string? problem
function Expansion:load(path)
  local key = native.system.real_path(path) or path
  if not self.units[key] then
    local glsl, problem = files.read_source(path)
    if not glsl then
      return nil, "cannot read " .. problem
    end
    self.unit_count = self.unit_count + 1
    self.units[key] = units.new(glsl, path, path .. ":", filepath.folder(path))
    self.units[key].number = self.unit_count
  end
  return self.units[key]
end

---@param name string
---@param folders string[]
---@return string
local function not_found(name, folders)
  local neighbours = {}
  for _, folder in ipairs(folders) do
    local path = filepath.join(folder, name)
    -- The read fails, but --watch and the viewer learn of the file, and notice when it appears.
    files.read_source(path)
    tables.append(neighbours, native.system.list(filepath.folder(path)) or {})
  end
  local closest = suggest.closest(filepath.name(name), neighbours)
  return ('cannot find "%s" in %s%s'):format(
    name,
    table.concat(folders, ", "),
    closest and ('; did you mean "%s"?'):format(closest) or MORE_FOLDERS
  )
end

---@param line Line an #include
---@return GlslUnit? unit
---@return string? problem
function Expansion:find(line)
  local from = line.unit --[[@as GlslUnit]]
  -- A doubled slash in the name looks like a comment.
  local opener, name = line.code:match 'include%s*(["<])([^">]+)[">]'
  if not name then
    opener, name = from.written[line.number]:match 'include%s*(["<])([^">]+)[">]'
  end
  if not name then
    return nil, '#include takes "file" or <file>'
  end
  name = filepath.with_forward_slashes(name)
  -- The including file's own folder comes first for "file", and last for <file>.
  local folders = tables.merge(self.include_dirs)
  if opener == "<" then
    table.insert(folders, from.folder)
  else
    table.insert(folders, 1, from.folder)
  end
  local path = files.locate(folders, { name, (name:gsub("^/", "")) })
  if not path then
    return nil, not_found(name, folders)
  end
  return self:load(path)
end

---@param line Line
function Expansion:emit(line)
  self.lines[#self.lines + 1] = line
  self.bytes = self.bytes + #line.code
  if #self.lines > MAX_LINES or self.bytes > MAX_BYTES then
    local problem = "gfx.shader: with its includes, %s is past the limit of %d lines or %d MiB"
    errors.raise(problem, self.open[1].name, MAX_LINES, MAX_BYTES >> 20)
  end
end

---Whether the driver will have been through the file, if it gets to the current line.
---@param unit GlslUnit
---@return boolean
function Expansion:has_seen(unit)
  for _, branch in ipairs(self.branches) do
    if branch[unit] then
      return true
    end
  end
  return false
end

---Where a file stands among those that are being expanded.
---@param unit GlslUnit
---@return integer? outermost nil if it is not among them
---@return integer? innermost
function Expansion:open_positions(unit)
  local outermost, innermost
  for index, open in ipairs(self.open) do
    if open == unit then
      outermost = outermost or index
      innermost = index
    end
  end
  return outermost, innermost
end

---@param from integer the position in `open` of the file that includes itself
---@return string
function Expansion:describe_cycle(from)
  local names = {}
  for index = from, #self.open do
    names[#names + 1] = self.open[index].name
  end
  return ("#include cycle: %s -> %s"):format(table.concat(names, " -> "), names[1])
end

---Puts a file in the place of an #include, or else raises or leaves an #error there.
---@param line Line an #include
function Expansion:include(line)
  local conditional = #self.branches > 1
  local unit, problem = self:find(line)
  if unit then
    local outermost, innermost = self:open_positions(unit)
    -- Under a condition a file may include itself once, since the condition may end the cycle.
    local is_cycle = innermost and (innermost ~= outermost or not conditional)
    if (unit.once or unit.guard) and (innermost or self:has_seen(unit)) then
      return
    elseif is_cycle then
      problem = self:describe_cycle(innermost --[[@as integer]])
    elseif #self.open > MAX_DEPTH then
      problem = ("#include is nested deeper than the limit of %d"):format(MAX_DEPTH)
    elseif self.include_count == MAX_INCLUDES then
      problem = ("past the limit of %d includes"):format(MAX_INCLUDES)
      conditional = false -- this limit is an error even under a condition
    else
      self.include_count = self.include_count + 1
      return self:add_unit(unit)
    end
  end
  if not conditional then
    errors.raise("gfx.shader: %s", includes.describe(line, { problem }))
  end
  line.code, line.problem = "#error include", problem
  self:emit(line)
end

---Notes what a directive means for the includes after it.
---@param name string
---@param macro string the first word after it
function Expansion:track_directive(name, macro)
  local branches = self.branches
  if name:find "^if" then
    branches[#branches + 1] = {}
  elseif #branches > 1 and name == "endif" then
    branches[#branches] = nil
  elseif #branches > 1 and (name == "else" or name == "elif") then
    branches[#branches] = {}
  elseif name == "define" then
    self.defined[macro] = true
  elseif name == "undef" then
    -- A file whose guard is undefined can be included again.
    for _, branch in ipairs(branches) do
      for unit in pairs(branch) do
        if unit.guard == macro and not unit.once then
          branch[unit] = nil
        end
      end
    end
  end
end

---Mesa takes some bytes outside ASCII for the end of the source, and then names no line. A line that
---continues the one before it is let through, since it may be part of a directive.
---@param unit GlslUnit
---@param number integer
---@return boolean
local function has_stray_bytes(unit, number)
  if not unit.code[number]:find "[\128-\255]" then
    return false
  end
  local previous = unit.code[number - 1] or ""
  return not previous:find "\\$"
end

---@param unit GlslUnit
function Expansion:add_unit(unit)
  self.open[#self.open + 1] = unit
  self.branches[#self.branches][unit] = true
  -- #pragma once becomes a guard, for the includes of it that only the driver can decide on.
  local once = unit.once and unit.number and "FG_INCLUDED_" .. unit.number
  if once then
    self:emit { code = "#ifndef " .. once, unit = unit, number = 1 }
    self:emit { code = "#define " .. once, unit = unit, number = 1 }
  end
  -- A guard that nothing can have defined is no condition.
  local surely_entered = unit.guard and not self.defined[unit.guard]
  local depth = 0
  for number, code in ipairs(unit.code) do
    local line = { code = code, unit = unit, number = number }
    local name, rest = directive_of(code)
    if name then
      local before = depth
      depth = depth + units.nesting_change(name)
      local is_inside_guard = before > 0 and depth > 0
      if is_inside_guard or not surely_entered then
        self:track_directive(name, rest:match "[%w_]*")
      end
    end
    if name == "include" then
      self:include(line)
    elseif name == "version" then
      self.version = self.version or rest:match ".*%S"
      self.version_line = self.version_line or line
    elseif name == "extension" and #self.branches == 1 and not is_dropped(name, rest) then
      self.extensions[#self.extensions + 1] = line
    elseif EDITOR_DIRECTIVES[name] then
      local problem =
        "#%s is the dialect of VS Code's Shader Toy extension; remove the line, and %s"
      line.code, line.problem = "#error dialect", problem:format(name, EDITOR_DIRECTIVES[name])
      self:emit(line)
    elseif not name and has_stray_bytes(unit, number) then
      line.code, line.problem = "#error text", "GLSL allows only ASCII outside comments"
      self:emit(line)
    elseif not is_dropped(name, rest) then
      self:emit(line)
    end
  end
  if once then
    self:emit { code = "#endif", unit = unit, number = #unit.code }
  end
  self.open[#self.open] = nil
end

---@param path string
---@param content string? if it is no file of its own
function Expansion:add_file(path, content)
  if content then
    return self:add_unit(units.new(content, path, path .. ":", filepath.folder(path)))
  end
  local unit, problem = self:load(path)
  if not unit then
    errors.raise("gfx.shader: %s", problem)
  end
  self:add_unit(unit --[[@as GlslUnit]])
end

---@param glsl string
---@param name string
---@param folder string
function Expansion:add_text(glsl, name, folder)
  self:add_unit(units.new(text.decode(glsl), "the " .. name, name .. ", line ", folder))
end

---@param include_dirs string[]
---@param defines table<string, any>
---@return Expansion
function includes.start(include_dirs, defines)
  return setmetatable({
    lines = {},
    extensions = {},
    include_dirs = include_dirs,
    units = {},
    unit_count = 0,
    include_count = 0,
    bytes = 0,
    branches = { {} },
    defined = tables.merge(defines),
    open = {},
  }, Expansion)
end

return includes
