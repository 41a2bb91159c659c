-- A pass of a program, as data and in words: what it draws to, and with which shaders.

local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local passes = {}

local HASH_DIGITS, MOST_SHADERS, MOST_UNIFORMS = 6, 3, 4

---The row of a comparison that judges the passes which only the new side has.
passes.ADDED = "frame/base + added passes"

---@class Pass
---@field kind "pass"|"dispatch"
---@field label string?
---@field size integer[]?
---@field samples integer?
---@field formats string[] colour first
---@field shaders { hash: string, label: string? }[] in the order of their hashes
---@field uniforms string[] of all its shaders, sorted

---@param name string of a section
---@return boolean
function passes.is_numbered(name)
  return name:find "^pass %d+$" ~= nil or name:find "^dispatch %d+$" ~= nil
end

---@param pass Pass
---@return string such as "512x512 rgba8+depth24"
function passes.target(pass)
  local words = { pass.label and ('"%s"'):format(pass.label) }
  words[#words + 1] = pass.size and ("%dx%d"):format(pass.size[1], pass.size[2])
  if pass.kind == "dispatch" then
    words[#words + 1] = "compute"
  elseif pass.formats[1] then
    words[#words + 1] = table.concat(pass.formats, "+")
  end
  if (pass.samples or 1) > 1 then
    words[#words + 1] = pass.samples .. " samples"
  end
  return words[1] and text.line(table.concat(words, " ")) or "no attachments"
end

---@param pass Pass
---@return string
function passes.shaders(pass)
  local names = tables.map(pass.shaders, function(shader)
    local hash = shader.hash:sub(1, HASH_DIGITS)
    return shader.label and ('"%s" %s'):format(shader.label, hash) or hash
  end)
  return text.line(text.list(names, MOST_SHADERS))
end

---@param pass Pass
---@return string
function passes.uniforms(pass)
  return text.line(text.list(pass.uniforms, MOST_UNIFORMS))
end

---@param pass Pass
---@return string such as "512x512 depth24, shader 3fa2c1"
function passes.words(pass)
  if not pass.shaders[1] then
    return passes.target(pass) .. ", no shader"
  end
  local noun = pass.shaders[2] and "shaders" or "shader"
  return ("%s, %s %s"):format(passes.target(pass), noun, passes.shaders(pass))
end

---@param section { passes: Pass[]? }
---@return string? words nil for a section that is no pass
function passes.of_section(section)
  local list = section.passes or {}
  local others = list[2] and ("; and %s"):format(text.count(#list - 1, "other target")) or ""
  return list[1] and passes.words(list[1]) .. others
end

---The first one's target, with the shaders of them all.
---@param list Pass[]
---@return Pass
function passes.union(list)
  local shaders, uniforms = {}, {}
  for _, pass in ipairs(list) do
    for _, shader in ipairs(pass.shaders) do
      shaders[shader.hash] = shader
    end
    for _, name in ipairs(pass.uniforms) do
      uniforms[name] = true
    end
  end
  return tables.merge(list[1], {
    shaders = tables.map(tables.keys(shaders), function(hash)
      return shaders[hash]
    end),
    uniforms = tables.keys(uniforms),
  })
end

return passes
