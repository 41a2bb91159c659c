-- The variables that the base's scripts and programs get. Many name folders of the checkout (PWD, PATH,
-- LD_LIBRARY_PATH, a team's own), and for the base those must point into its own copy.

local filepath = require "framegate.util.filepath"
local git = require "framegate.util.git"
local proc = require "framegate.util.proc"
local tables = require "framegate.util.tables"

local environment = {}

---A git hook sets these, and with them the base's own calls of git would see the new side's files.
environment.UNSET = tables.keys(git.WITHOUT_REPOSITORY)

-- They are the user's or the machine's, even if the checkout happens to hold them.
local function is_kept(name)
  return name == "HOME" or name == "TMPDIR" or name:find "^XDG_" or name:find "^MESA_"
end

---@param base Base
---@return table<string, string> variables those that differ for the base
function environment.of_base(base)
  local changed = {}
  for name, value in pairs(proc.own:environment "self") do
    local moved = value:gsub("[^:]+", function(entry)
      local found = filepath.is_absolute(entry) and base:find(entry)
      return found and found:gsub("/$", "")
    end)
    if moved ~= value and not is_kept(name) and not tables.find(environment.UNSET, name) then
      changed[name] = moved
    end
  end
  return changed
end

return environment
