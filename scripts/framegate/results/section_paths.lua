-- Section paths, such as "frame/shadows/light 3", and the patterns that budgets match them with.
-- `*` matches within one name and `**` across names. A backslash escapes `/`, `*` and itself.

local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local section_paths = {}

---@param name string
---@return string
function section_paths.escape(name)
  return (name:gsub("[\\/*]", "\\%0"))
end

---@param nodes { name: string, parent: integer? }[] parents come before their children
---@return string[] paths by the same numbers
function section_paths.of_tree(nodes)
  local paths = {}
  for number, node in ipairs(nodes) do
    local parent = paths[node.parent]
    paths[number] = parent and parent .. "/" .. section_paths.escape(node.name) or node.name
  end
  return paths
end

---A path as people write it, without the leading "frame/".
---@param path string
---@return string
function section_paths.short(path)
  local rest = path:match "^frame/(.*)"
  -- A section may itself be called "frame", and its short path would then name another.
  if not rest or rest == "frame" or rest:match "^frame/" then
    return path
  end
  return rest
end

---@param pattern string
---@return string
function section_paths.full(pattern)
  if pattern == "frame" or pattern:match "^frame/" then
    return pattern
  end
  return "frame/" .. pattern
end

---@param path string
---@param outer string
---@return boolean whether it is that section, or lies in it
function section_paths.is_within(path, outer)
  return path == outer or path:sub(1, #outer + 1) == outer .. "/"
end

---@param path string
---@return integer[] positions of the slashes that are not escaped
function section_paths.separators(path)
  local positions = {}
  for at in path:gsub("\\.", "__"):gmatch "()/" do
    table.insert(positions, at)
  end
  return positions
end

-- A token is a byte of a name, or one of these.
local SEPARATOR, STAR, GLOBSTAR = -1, -2, -3

---@param path string
---@return integer[]
local function tokenize(path)
  local tokens, at = {}, 1
  while at <= #path do
    local stars = path:match("^%*+", at)
    local token, length = path:byte(at), 1
    if path:match("^\\[\\/*]", at) then
      token, length = path:byte(at + 1), 2
    elseif stars then
      token = #stars > 1 and GLOBSTAR or STAR
      length = #stars
    elseif path:sub(at, at) == "/" then
      token = SEPARATOR
    end
    tokens[#tokens + 1] = token
    at = at + length
  end
  return tokens
end

---Marks `position` as reached, with all that follow from it by matching nothing.
---@param pattern integer[]
---@param reached table<integer, boolean>
---@param position integer
local function reach(pattern, reached, position)
  reached[position] = true
  local token = pattern[position]
  if token == STAR or token == GLOBSTAR then
    reach(pattern, reached, position + 1)
  end
end

---Follows every reading of the pattern at once, so that no pattern is slow.
---@param pattern integer[]
---@param subject integer[]
---@return boolean
local function matches(pattern, subject)
  local reached = {}
  reach(pattern, reached, 1)
  for _, token in ipairs(subject) do
    local following = {}
    for position in pairs(reached) do
      local wanted = pattern[position]
      if wanted == GLOBSTAR or (wanted == STAR and token ~= SEPARATOR) then
        reach(pattern, following, position)
      elseif wanted == token then
        reach(pattern, following, position + 1)
        -- "a/**/b" also matches "a/b".
        if
          token == SEPARATOR
          and pattern[position + 1] == GLOBSTAR
          and pattern[position + 2] == SEPARATOR
        then
          reach(pattern, following, position + 3)
        end
      end
    end
    if not next(following) then
      return false
    end
    reached = following
  end
  return reached[#pattern + 1] == true
end

---@param pattern string with or without the leading "frame/"
---@return fun(path: string): boolean
function section_paths.matcher(pattern)
  local tokens = tokenize(section_paths.full(pattern))
  return function(path)
    return matches(tokens, tokenize(path))
  end
end

---Matches what the pattern does, and everything below that.
---@param pattern string
---@return fun(path: string): boolean
function section_paths.tree_matcher(pattern)
  local itself, below = section_paths.matcher(pattern), section_paths.matcher(pattern .. "/**")
  local known = {}
  return function(path)
    if known[path] == nil then
      known[path] = itself(path) or below(path)
    end
    return known[path]
  end
end

---@param pattern string
---@param known string[] paths
---@return string
function section_paths.explain_no_match(pattern, known)
  local wanted = section_paths.short(pattern)
  local hint = suggest.hint(wanted, tables.map(known, section_paths.short))
  -- The right name without its parents is a better guess than any near spelling.
  local ending = "/" .. section_paths.escape(wanted)
  for _, path in ipairs(known) do
    if path:sub(-#ending) == ending then
      hint = ('; did you mean "%s"?'):format(section_paths.short(path))
      break
    end
  end
  return ('no section matches "%s"%s'):format(pattern, hint)
end

return section_paths
