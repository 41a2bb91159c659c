-- The copies of commits that a bisection has open, and a run of the suite in one against another.

local against = require "framegate.supervisor.against"
local base = require "framegate.supervisor.base"
local environment = require "framegate.supervisor.against.environment"
local filepath = require "framegate.util.filepath"
local native = require "framegate.native"
local tables = require "framegate.util.tables"

local system = native.system

local copies = {}

---@class Copies
---@field repository Repository
---@field options BaseOptions
---@field opened table<string, Base>
---@field refused table<string, Stop>
local Copies = {}
Copies.__index = Copies

---@param repository Repository
---@param options BaseOptions
---@return Copies
function copies.new(repository, options)
  local self = { repository = repository, options = options, opened = {}, refused = {} }
  return setmetatable(self, Copies)
end

---@param commit string
---@return Base? copy built, if there is a command
---@return Stop? refusal
function Copies:open(commit)
  if not (self.opened[commit] or self.refused[commit]) then
    local copy, problem, status = base.open_commit(self.repository, commit, self.options)
    if copy and copy.gaps[1] then
      copy:close()
      problem, status = copy.label .. ": " .. copy.gaps[1].reason, "unmeasured"
      copy = nil
    end
    self.opened[commit] = copy
    self.refused[commit] = problem and { status = status, message = problem }
  end
  return self.opened[commit], self.refused[commit]
end

---A built engine can take gigabytes.
---@param kept string[] commits
function Copies:close_all_but(kept)
  for commit, copy in pairs(self.opened) do
    if not tables.find(kept, commit) then
      copy:close()
      self.opened[commit] = nil
    end
  end
end

function Copies:__close()
  self:close_all_but {}
end

---The old copy as a base whose new side is the other copy, and not the user's tree.
---@param old Base
---@param new Base
---@return Base
local function facing(old, new)
  local view = setmetatable({ counterpart = new.root }, { __index = old })
  function view.written_outside(_, paths)
    return old:written_outside(paths) or new:written_outside(paths)
  end
  return view
end

---Calls `work` in the new copy's counterpart of the current folder.
---@param supervisor Supervisor
---@param old Base
---@param new Base
---@param gate Gate
---@param work fun(comparing: Against, path_of: fun(inner: string): string)
function copies.within(supervisor, old, new, gate, work)
  local comparing = against.new(supervisor, facing(old, new), gate)
  comparing.variables = native.json.object(environment.of_base(old))
  supervisor.settings.variables = native.json.object(environment.of_base(new))

  local home = assert(system.real_path ".")
  local is_in_checkout = filepath.relative_to(new.counterpart, home)
  local folder = new:find "." or (is_in_checkout and new.root) or home
  assert(system.change_folder(folder))
  local _ <close> = setmetatable({}, {
    __close = function()
      assert(system.change_folder(home))
    end,
  })
  work(comparing, function(inner)
    local path = filepath.join(new.root, inner)
    local relative =
      filepath.relative_to(system.real_path "." or "", system.real_path(path) or path)
    return relative == "" and "." or relative or path
  end)
end

return copies
