-- Asks git about the files under test. It only ever reads the user's repository.

local process = require "framegate.util.process"
local tables = require "framegate.util.tables"

local git = {}

---@param folder string
---@param arguments string[]
---@param env table<string, string|false>?
---@return ProcessResult
function git.run(folder, arguments, env)
  local argv = { "git", "--no-optional-locks", "-C", folder }
  tables.append(argv, arguments)
  -- In the foreground, since Git LFS or a partial clone may ask for a password.
  return process.run { argv = argv, env = env, foreground = true }
end

---@param folder string
---@param ... string its arguments
---@return string? output without its last newline; nil if git failed
function git.ask(folder, ...)
  local result = git.run(folder, { ... })
  if result.status ~= 0 then
    return nil
  end
  return (result.stdout:gsub("\n$", ""))
end

---@class Commit
---@field id string
---@field subject string?
---@field dirty boolean?

---From git, or else from what CI services set, since their containers often have no git.
---@param folder string
---@return Commit?
function git.commit(folder)
  local line = git.ask(folder, "log", "-1", "--no-show-signature", "--format=%H %s") or ""
  local id, subject = line:match "^(%x+) (.*)"
  if id then
    local changes = git.ask(folder, "status", "--porcelain", "--untracked-files=no")
    return { id = id, subject = subject, dirty = changes ~= "" }
  end
  id = os.getenv "GITHUB_SHA" or os.getenv "CI_COMMIT_SHA"
  return id and { id = id }
end

return git
