-- Loads users' Lua files, test files and scenes alike, and sets up their `require` and `os.exit`.

local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"

local script = {}

---Raises if the file cannot be read, or has a syntax error.
---@param path string
---@return function
local function compile(path)
  local source, problem = files.read_source(path)
  if not source then
    errors.raise("cannot read %s", problem)
  end
  ---@cast source string
  source = source:gsub("^#", "--#") -- a #! line
  -- Under a short name first, since Lua cuts a long path in its message.
  local _, mistake = load(source, "=", "t")
  if mistake then
    local line, message = mistake:match "^:(%d+): (.*)"
    if line then
      errors.raise_at(path .. ":" .. line, message)
    end
    errors.raise_at(path, mistake)
  end
  return load(source, "@" .. path, "t") --[[@as function]]
end

---Runs a file. `require` then looks in its folder first.
---@param path string
---@return any
function script.run(path)
  local folder = filepath.folder(path)
  table.insert(package.searchers, 2, function(name)
    local stem = filepath.join(folder, (name:gsub("%.", "/")))
    for _, candidate in ipairs { stem .. ".lua", stem .. "/init.lua" } do
      if native.system.kind(candidate) == "file" then
        return compile(candidate), candidate
      end
    end
    return ("no file '%s.lua'"):format(stem)
  end)
  -- A script that could end the process could choose the exit status.
  rawset(os, "exit", function()
    errors.raise "os.exit is not allowed in a script; fail with assert, or call fg.skip"
  end)
  return compile(path)()
end

return script
