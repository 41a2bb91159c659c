-- fg.program: a command that stands where a scene can.

local errors = require "framegate.util.errors"
local native = require "framegate.native"
local options = require "framegate.util.options"
local quantity = require "framegate.util.quantity"
local scene = require "framegate.scene"
local script_file = require "framegate.util.script_file"
local tables = require "framegate.util.tables"

local program = {}

program.DELIMITERS = { "swap", "glFinish", "glFlush" }
local DEFAULT_SECONDS = 60

---@class Program
---@field command (string|number|fg.File)[]
---@field env table<string, string|number|fg.File>
---@field cwd string
---@field start string?
---@field delimiter string
---@field seconds number the longest wait for a frame

---@type Rule
local WORD = {
  expects = "a string without zero bytes, a number or an fg.file",
  accepts = function(value)
    return type(value) == "number"
      or script_file.or_string.accepts(value) and not tostring(value):find "%z"
  end,
}

---@type Rule
local VARIABLE = {
  expects = 'a name without "="',
  accepts = function(value)
    return type(value) == "string" and value:find "^[^=%z]+$"
  end,
}

local RULES = {
  name = options.name,
  params = options.table,
  env = options.table,
  cwd = script_file.or_string,
  start = options.table,
  delimiter = options.choice(program.DELIMITERS),
  timeout = quantity.duration_rule,
}

---Kept apart from the scene, so that scripts see none of it. Each program has a `frame` function of
---its own, which its copies with other parameters share.
---@type table<function, Program>
local programs = setmetatable({}, { __mode = "k" })

---A parameter that reaches nothing would label runs with a value that they never had.
---@param params table<string, any>
---@param command any[]
---@param env table<string, any>
local function check_params_used(params, command, env)
  local words = {}
  for _, word in pairs(tables.merge(command, env)) do
    words[#words + 1] = type(word) == "string" and word or nil -- an fg.file is not filled in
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

  local made = scene.new {
    name = own.name or tostring(command[1]):match "[^/]+$" or "program",
    params = own.params,
    frame = function()
      errors.raise "a program draws its own frames; run it with fg.run or `framegate profile --`"
    end,
  }
  check_params_used(made.params, command, own.env or {})
  programs[made.frame] = {
    command = command,
    env = tables.merge(own.env or {}),
    cwd = script_file.path_of(own.cwd or "."),
    start = start.section,
    delimiter = own.delimiter or "swap",
    seconds = quantity.seconds(own.timeout) or DEFAULT_SECONDS,
  }
  return made
end

---@class TypedProgram From the command line.
---@field words integer[][] the bytes of each, which JSON would not carry as text
---@field start string?
---@field delimiter string?

---@param typed TypedProgram
---@return fg.Scene
function program.typed(typed)
  local given = tables.map(typed.words, function(bytes)
    return table.concat(tables.map(bytes, function(byte)
      return string.char(byte)
    end))
  end)
  local start = typed.start and { section = typed.start }
  return program.new(tables.merge(given, { start = start, delimiter = typed.delimiter }))
end

---@param subject fg.Scene
---@return Program?
function program.of(subject)
  return programs[subject.frame]
end

---A word as the program gets it, with each {name} of a parameter filled in.
---@param word string|number|fg.File
---@param params table<string, any>
---@return string
function program.spell(word, params)
  local path = script_file.is(word) and tostring(word)
  if path then -- the program may work in another folder
    return path:find "^/" and path or native.system.real_path "." .. "/" .. path
  end
  return (
    tostring(word):gsub("{([^{}]+)}", function(name)
      return params[name] ~= nil
        and program.spell(
          script_file.is(params[name]) and params[name] or tostring(params[name]),
          {}
        )
    end)
  )
end

return program
