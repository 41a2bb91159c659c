-- Usage: compile_lua.lua NAME SOURCE OUTPUT
-- Compiles a module to bytecode, so that no start of framegate spends time on that. Unlike luac, it
-- takes the name that error messages show, in place of the source's path on the build machine.

local name, source, output = ...
local input <close> = assert(io.open(source, "rb"))
local shown = name:gsub("^framegate/scenes/", "scenes/")
local module = assert(load(input:read "a", "=" .. shown, "t"))
local file = assert(io.open(output, "wb"))
assert(file:write(string.dump(module)))
assert(file:close())
