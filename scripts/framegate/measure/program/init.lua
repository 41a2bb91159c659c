-- fg.program: a command that stands where a scene can.

local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local native = require "framegate.native"
local options = require "framegate.util.options"
local pass_rules = require "framegate.results.pass_rules"
local quantity = require "framegate.util.quantity"
local run_options = require "framegate.measure.run_options"
local scene_params = require "framegate.scene.params"
local script_file = require "framegate.util.script_file"
local tables = require "framegate.util.tables"

local program = {}

program.DELIMITERS = { "swap", "glFinish", "glFlush", "wait", "submit" }
local DEFAULT_SECONDS = 60

---@class Program
---@field name string
---@field params table<string, any>
---@field command (string|number|fg.File)[]
---@field env table<string, string|number|fg.File>
---@field cwd string
---@field has_own_cwd boolean the script named one
---@field start string?
---@field delimiter string
---@field passes PassRule[]
---@field clock number? the seconds by which its clocks advance in a frame
---@field blank boolean? its window is meant to have one colour all over
---@field seconds number the longest wait for a frame
---@field alteration Alteration? the experiments that it runs with

---@type Rule
local WORD = {
  expects = "a string without zero bytes, a number or an fg.file",
  accepts = function(value)
    return type(value) == "number"
      or (script_file.or_string.accepts(value) and not tostring(value):find "%z")
  end,
}

---@type Rule
local VARIABLE = {
  expects = 'a name without "="',
  accepts = function(value)
    return type(value) == "string" and value:find "^[^=%z]+$"
  end,
}

---@param given any such as "60fps" or "10ms"
---@return number? seconds
function program.clock_step(given)
  local parsed = quantity.parse(given)
  local is_time = parsed and parsed.unit == "ms" and parsed.value >= 0.001 and parsed.value <= 3.6e6
  return parsed and is_time and parsed.value / 1000 or nil
end

program.CLOCK_EXPECTS = 'a rate or the time of a frame, such as "60fps" or "10ms"'

local RULES = {
  name = options.name,
  params = options.table,
  env = options.table,
  cwd = script_file.or_string,
  start = options.table,
  passes = options.table,
  delimiter = options.choice(program.DELIMITERS),
  clock = { expects = program.CLOCK_EXPECTS, accepts = program.clock_step },
  blank = options.boolean,
  timeout = quantity.duration_rule,
}

---Raises if the options of a run hold one that describes a program.
---@param call string
---@param given any
function program.refuse_own_options(call, given)
  for _, name in ipairs(type(given) == "table" and tables.keys(RULES) or {}) do
    local is_shared = name == "params" or name == "timeout" or run_options.rules[name]
    if given[name] ~= nil and not is_shared then
      errors.raise("%s: %s is for programs alone, and goes in fg.program { ... }", call, name)
    end
  end
end

---What fg.program gives a script has a scene's fields, so that it can stand where a scene does.
local METATABLE = options.strict("scene", {
  frame = function()
    errors.raise "a program draws its own frames; run it with fg.run or `framegate profile --`"
  end,
}, { "description", "setup", "finish" })
program.METATABLE = METATABLE

---Kept apart from that value, so that scripts see none of it.
---@type table<fg.Scene, Program>
local programs = setmetatable({}, { __mode = "k" })

---@param description Program
---@return fg.Scene
local function public_value(description)
  local value = setmetatable({ name = description.name, params = description.params }, METATABLE)
  programs[value] = description
  return value
end

---@param value fg.Scene from fg.program
---@return Program
function program.describe(value)
  return tables.merge(programs[value], { name = value.name, params = value.params })
end

---@param description Program
---@param changes table<string, any>?
---@return Program
function program.with_params(description, changes)
  local params = scene_params.change(description.name, description.params, changes)
  return tables.merge(description, { params = params })
end

function METATABLE.__call(value, changes)
  return public_value(program.with_params(program.describe(value), changes))
end

---A parameter that reaches nothing would label runs with a value that they never had.
---@param params table<string, any>
---@param command any[]
---@param env table<string, any>
local function check_params_used(params, command, env)
  local words = {}
  for _, word in pairs(tables.merge(command, env)) do
    if type(word) == "string" then -- an fg.file is not filled in
      words[#words + 1] = word
    end
  end
  local all = table.concat(words, "\0")
  for _, name in ipairs(tables.keys(params)) do
    if not all:find("{" .. name .. "}", 1, true) then
      errors.raise(
        'fg.program: no string argument or env value has "{%s}" for that parameter',
        name
      )
    end
  end
end

---@param given fg.ProgramOptions
---@return fg.Scene
function program.new(given)
  local call = "fg.program"
  options.check_value(call, 'the command, as in { "game", "--level", "1" },', given, options.table)
  local command, named = {}, tables.merge(given)
  for at, word in ipairs(given) do
    options.check_value(call, "argument " .. at, word, WORD)
    command[at], named[at] = word, nil
  end
  for _, name in ipairs(tables.keys(named)) do
    if run_options.rules[name] and not RULES[name] then
      errors.raise(
        "fg.program: %s is an option of the run: fg.run(program, { %s = ... })",
        name,
        name
      )
    end
  end
  local own = options.check(call, named, RULES)
  if not command[1] or command[1] == "" then
    errors.raise 'fg.program: the command is missing; write fg.program { "game", "--level", "1" }'
  end
  for name, value in pairs(own.env or {}) do
    options.check_value(call, "each key of env", name, VARIABLE)
    options.check_value(call, "env." .. name, value, WORD)
  end
  local start = options.check("fg.program: start", own.start, { section = options.name })
  options.check_value(call, "cwd", own.cwd or ".", WORD)

  local params = scene_params.declare(own.params)
  check_params_used(params, command, own.env or {})
  local file_name = filepath.name(tostring(command[1]))
  return public_value {
    name = own.name or (file_name ~= "" and file_name) or "program",
    params = params,
    command = command,
    env = tables.merge(own.env or {}),
    cwd = script_file.path_of(own.cwd or "."),
    has_own_cwd = own.cwd ~= nil,
    start = start.section,
    passes = pass_rules.read(own.passes),
    delimiter = own.delimiter or "swap",
    clock = program.clock_step(own.clock),
    blank = own.blank,
    seconds = quantity.seconds(own.timeout) or DEFAULT_SECONDS,
  }
end

---@class TypedProgram From the command line.
---@field words integer[][] the bytes of each, which JSON would not carry as text
---@field start string?
---@field delimiter string?
---@field clock string?

---@param typed TypedProgram
---@return fg.Scene
function program.typed(typed)
  local given = tables.map(typed.words, function(bytes)
    return table.concat(tables.map(bytes, function(byte)
      return string.char(byte)
    end))
  end)
  local start = typed.start and { section = typed.start }
  local named = { start = start, delimiter = typed.delimiter, clock = typed.clock }
  return program.new(tables.merge(given, named))
end

---The program may work in another folder.
---@param file any an fg.file
---@return string
local function absolute(file)
  return filepath.join(native.system.real_path "." or ".", tostring(file))
end

---A word as the program gets it, with each {name} of a parameter filled in.
---@param word string|number|fg.File
---@param params table<string, any>
---@return string
function program.spell(word, params)
  if script_file.is(word) then
    return absolute(word)
  end
  local spelled = tostring(word):gsub("{([^{}]+)}", function(name)
    local value = params[name]
    if script_file.is(value) then
      return absolute(value)
    elseif value ~= nil then
      return tostring(value)
    end
  end)
  return spelled
end

---Its command and `env` as it gets them, in one string that tells two starts apart.
---@param description Program
---@return string
function program.invocation(description)
  local words = tables.map(description.command, function(word)
    return program.spell(word, description.params)
  end)
  for _, name in ipairs(tables.keys(description.env)) do
    table.insert(words, name .. "=" .. program.spell(description.env[name], description.params))
  end
  return table.concat(words, "\0")
end

---The files and folders that a program's command and `env` name.
---@param description Program
---@param first integer the first word of the command to look at; 2 leaves the executable out
---@return string[] real_paths
function program.named_files(description, first)
  local words = table.move(description.command, first, #description.command, 1, {})
  for _, name in ipairs(tables.keys(description.env)) do
    table.insert(words, description.env[name])
  end
  return tables.filter_map(words, function(word)
    local spelled = program.spell(word, description.params)
    local path = spelled:match "^%-[^=]*=(.+)" or spelled
    return path ~= "" and native.system.real_path(filepath.join(description.cwd, path)) or nil
  end)
end

return program
