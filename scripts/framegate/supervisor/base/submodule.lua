-- Finds a repository that has the commit of one of the base's submodules, or says what to fetch.
-- The change may have updated, moved or removed the submodule.

local git = require "framegate.util.git"
local native = require "framegate.native"
local text = require "framegate.util.text"

local system = native.system

local submodule = {}

---@class Submodule
---@field parent Repository
---@field parent_commit string
---@field path string within the parent
---@field commit string
---@field new_path string where the new side would have it
---@field copy_path string where the copy gets it; an empty folder

---@param module Submodule
---@param revision string of the parent
---@return string? name
---@return string? url as that revision's .gitmodules has them
local function read_declaration(module, revision)
  local blob = revision .. ":.gitmodules"
  local listing = module.parent:ask("config", "-z", "--blob", blob, "--list") or ""
  local settings, name = {}, nil
  for key, value in listing:gmatch "([^\0\n]+)\n([^\0]*)" do
    settings[key] = value
    if value == module.path then
      name = key:match "^submodule%.(.+)%.path$" or name
    end
  end
  return name, name and settings[("submodule.%s.url"):format(name)]
end

---Resolves a URL such as ../library.git against the parent's own. It loses any password, since CI
---services put their tokens there and the URL goes into reports.
---@param parent Repository
---@param url string
---@return string
local function printable_url(parent, url)
  if url:find "^%.%.?/" then
    local start = (parent:ask("config", "remote.origin.url") or parent.top):gsub("/*$", "/", 1)
    url = url:gsub("^%./", "")
    while url:find "^%.%./" do
      start, url = start:gsub("[^/:]+/$", ""), url:sub(4)
    end
    url = start .. url
  end
  return (url:gsub("^(https?://)[^/]*@", "%1"))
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
  local name, url = read_declaration(module, module.parent_commit)
  local kept = kept_repository(module, name)
  if kept and kept:find_commit(module.commit) then
    return kept
  elseif outermost:find_commit(module.commit) then
    return outermost
  end

  local _, new_url = read_declaration(module, "HEAD")
  if checkout and url == new_url then
    local depth = checkout:is_shallow() and " --depth 1" or ""
    return nil, ("run `%s fetch%s origin %s`"):format(checkout:command(), depth, module.commit)
  end
  local source = url and text.shell_quote(printable_url(module.parent, url)) or "ITS_URL"
  return nil, ("run `%s fetch %s %s`"):format(outermost:command(), source, module.commit)
end

return submodule
