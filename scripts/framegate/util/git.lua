-- Asks git about the files under test. It only ever reads the user's repository.

local git = {}

---@param word string
---@return string
function git.quote(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

---@param folder string
---@param ... string its arguments
---@return string? output nil if it failed
function git.ask(folder, ...)
  local words = { "git", "--no-optional-locks", "-C", git.quote(folder) }
  for _, word in ipairs { ... } do
    words[#words + 1] = git.quote(word)
  end
  local pipe = io.popen(table.concat(words, " ") .. " 2>/dev/null </dev/null")
  local output = pipe and pipe:read "a"
  return pipe and pipe:close() and output:gsub("\n$", "") or nil
end

---@class Commit
---@field id string
---@field subject string?
---@field dirty boolean?

---From git, or else from what CI services set, since their containers often have no git.
---@param folder string
---@return Commit?
function git.commit(folder)
  local id, subject = (git.ask(folder, "log", "-1", "--no-show-signature", "--format=%H %s") or ""):match "^(%x+) (.*)"
  if id then
    return {
      id = id,
      subject = subject,
      dirty = git.ask(folder, "status", "--porcelain", "--untracked-files=no") ~= "",
    }
  end
  id = os.getenv "GITHUB_SHA" or os.getenv "CI_COMMIT_SHA"
  return id and { id = id } or nil
end

return git
