-- Checks that the specs of every release share.

local assert = require "luassert"
local cli = require "tests.cli.support"

local release = {}

release.folder = cli.root .. "/" .. assert(os.getenv "RELEASE", "run this through ctest")
release.programs = os.getenv "RELEASE_PROGRAMS"

--- Asserts that a command takes each flag of a list such as "--list --frames=3 --timer=auto|serial".
--- The parser checks a flag and its value before it comes to --help, so nothing is run.
function release.expect_flags(folder, command, flags)
  local function expect(word)
    folder:expect(("$FG %s %s --help"):format(command, cli.quote(word)), 0, "Usage: framegate")
  end
  for flag in flags:gmatch "%S+" do
    local name, values = flag:match "^([^=]+)=(.+)"
    if name then
      for value in values:gmatch "[^|]+" do
        expect(name .. "=" .. value)
      end
    else
      expect(flag)
    end
  end
end

--- Asserts that `actual` has all that `released` has. It may have more keys, but no more list items.
function release.expect_kept(released, actual, place)
  if type(released) ~= "table" or type(actual) ~= "table" then
    assert.equal(released, actual, place)
    return
  end
  assert.equal(#released, #actual, "the length of " .. place)
  for key, value in pairs(released) do
    release.expect_kept(value, actual[key], place .. "." .. key)
  end
end

--- The classes and aliases in LuaCATS text, each with the set of its fields and functions.
function release.declarations(text)
  local declared, by_variable, class = {}, {}, nil
  for line in text:gmatch "[^\n]+" do
    local name, parent = line:match "^%-%-%-@class ([%w.]+):? ?([%w.]*)"
    local alias = line:match "^%-%-%-@alias ([%w.]+)"
    local field = line:match "^%-%-%-@field ([%w_]+)"
    local variable = line:match "^local (%w+) = {}"
    local owner, method = line:match "^function (%w+)[.:]([%w_]+)"
    if name then
      class = setmetatable({}, {
        __index = function(_, member)
          return declared[parent] and declared[parent][member]
        end,
      })
      declared[name] = class
    elseif alias then
      declared[alias] = {}
    elseif field then
      class[field] = true
    elseif variable then
      by_variable[variable] = class
    elseif owner then
      local members = by_variable[owner]
      members[method] = true
    end
  end
  return declared
end

return release
