-- Finds a repository that has the commit of one of the base's submodules, or says what to fetch.
-- The change may have updated, moved or removed the submodule.

local git = require "framegate.util.git"
local native = require "framegate.native"
local text = require "framegate.util.text"

local system = native.system

local submodule = {}

-- In git's listing of a tree.
submodule.MODE = "160000"

---@class Submodule
---@field outer Submodule? the submodule that it is nested in
---@field parent Repository has `parent_commit`
---@field parent_commit string
---@field path string within the parent
---@field commit string
---@field new_path string where the new side would have it
---@field copy_path string where the copy gets it; an empty folder

---@param repository Repository
---@param revision string
---@param path string
---@return string? name
---@return string? url of the submodule at that path, as the revision's .gitmodules has them
local function read_declaration(repository, revision, path)
  local listing = repository:ask("config", "-z", "--blob", revision .. ":.gitmodules", "--list")
  local settings, name = {}, nil
  for key, value in (listing or ""):gmatch "([^\0\n]+)\n([^\0]*)" do
    settings[key] = value
    if value == path then
      name = key:match "^submodule%.(.+)%.path$" or name
    end
  end
  return name, name and settings[("submodule.%s.url"):format(name)]
end

---A URL such as ../library.git is relative to the parent's own.
---@param module Submodule
---@return string?
local function full_url(module)
  local _, url = read_declaration(module.parent, module.parent_commit, module.path)
  if not url or not url:find "^%.%.?/" then
    return url
  end
  local start = module.outer and full_url(module.outer)
  start = start or module.parent:ask("config", "remote.origin.url") or module.parent.top
  start = start:gsub("/+$", "") .. "/"
  url = url:gsub("^%./", "")
  while url:find "^%.%./" do
    start = start:gsub("[^/:]+/$", "")
    url = url:sub(#"../" + 1)
  end
  return start .. url
end

---@param module Submodule
---@return Repository? parent as the new side has it checked out, if it does
local function new_parent(module)
  if not module.outer then
    return module.parent
  elseif system.kind(module.outer.new_path .. "/.git") then
    return (git.discover(module.outer.new_path))
  end
end

---Whether the new side has the submodule too, checked out or not.
---@param module Submodule
---@return boolean
function submodule.is_on_new_side(module)
  local parent = new_parent(module)
  local entry = parent and parent:ask("ls-tree", "HEAD", "--", module.path) or ""
  return entry:match "^%d+" == submodule.MODE
end

---The folder in which the parent keeps a submodule's repository, even after a move or a removal.
---@param module Submodule
---@param name string?
---@return Repository?
local function kept_repository(module, name)
  -- As in git itself, a name must not lead out of that folder.
  if not name or ("/" .. name .. "/"):find "/%.%./" then
    return nil
  end
  local git_dir = ("%s/modules/%s"):format(module.parent.git_dir, name)
  if system.kind(git_dir) == "folder" then
    return git.at(git_dir, module.copy_path)
  end
end

---@param module Submodule
---@param outermost Repository the user's own, which can hold any commit that is fetched into it
---@return Repository? holder
---@return string? advice if there is none
function submodule.find(module, outermost)
  local checkout, problem
  if system.kind(module.new_path .. "/.git") then
    checkout, problem = git.discover(module.new_path)
    if not checkout then
      return nil, problem
    elseif checkout:find_commit(module.commit) then
      return checkout
    end
  end
  local name, url = read_declaration(module.parent, module.parent_commit, module.path)
  local kept = kept_repository(module, name)
  if kept and kept:find_commit(module.commit) then
    return kept
  elseif outermost:find_commit(module.commit) then
    return outermost
  end

  local parent = new_parent(module)
  if checkout and parent then
    local _, new_url = read_declaration(parent, "HEAD", module.path)
    if new_url == url then
      local depth = checkout:is_shallow() and " --depth 1" or ""
      return nil, ("run `%s fetch%s origin %s`"):format(checkout:command(), depth, module.commit)
    end
  end
  -- CI services put their tokens into the URL, and this text goes into reports.
  local source = (full_url(module) or "ITS_URL"):gsub("^(https?://)[^/]*@", "%1")
  local advice = "run `%s fetch %s %s`"
  return nil, advice:format(outermost:command(), text.shell_quote(source), module.commit)
end

return submodule
