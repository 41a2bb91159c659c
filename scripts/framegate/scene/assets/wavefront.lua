-- Rewrites OBJ and MTL files in the few forms that Assimp reads right. tinyobjloader is no way out:
-- it too takes a map's file name for the third number of "-s 2 2".

local tables = require "framegate.util.tables"

local wavefront = {}

-- The statements that a world's materials use, by their lower case. Assimp would take an unknown
-- one for another with the same first letter.
local NUMBERS = { kd = "Kd", ke = "Ke", ns = "Ns", pr = "Pr", pm = "Pm" }
local MAPS = {
  map_kd = "map_Kd",
  map_ke = "map_Ke",
  map_emissive = "map_Ke",
  map_kn = "norm",
  norm = "norm",
}

-- The most words that each option of a map takes. Those after the first are numbers.
local OPTION_WORDS = { o = 3, s = 3, t = 3, mm = 2 }
for name in ("blendu blendv bm boost cc clamp colorspace imfchan texres type"):gmatch "%S+" do
  OPTION_WORDS[name] = 1
end

---@param line string
---@return string line with 0.5 for .5
local function with_leading_zeros(line)
  return (line:gsub("([ \t][+-]?)%.", "%10."))
end

---@param rest string a map's options and file name
---@return string rest with no option but -clamp
local function without_options(rest)
  local clamp = ""
  while true do
    local option, value, after = rest:match "^%-(%a+)%s+(%S+)%s+(.*)"
    local most = option and OPTION_WORDS[option:lower()]
    if not most then
      return clamp .. rest
    elseif option:lower() == "clamp" and value:lower() == "on" then
      clamp = "-clamp on "
    end
    rest = after
    for _ = 2, most do
      value, after = rest:match "^(%S+)%s+(.*)"
      if value and tonumber(value) then
        rest = after
      end
    end
  end
end

---@param source string with no blanks around its lines
---@return string
function wavefront.mtl(source)
  local lines = { "# Assimp refuses a file of no bytes" }
  for line in source:gmatch "[^\n]+" do
    local word, rest = line:match "^(%S*)%s*(.*)"
    local key = word:lower()
    if key == "newmtl" then
      lines[#lines + 1] = "newmtl " .. rest
    elseif MAPS[key] then
      lines[#lines + 1] = MAPS[key] .. " " .. without_options(rest)
    elseif NUMBERS[key] and not rest:find "^spectral" then
      local numbers = rest:gsub("^xyz%s+", ""):gsub("%s*#.*", "")
      if key:find "^k" and tonumber(numbers) then
        numbers = numbers:rep(3, " ") -- a grey
      end
      lines[#lines + 1] = with_leading_zeros(NUMBERS[key] .. " " .. numbers)
    end
  end
  return table.concat(lines, "\n") .. "\n"
end

---@param source string with no blanks around its lines, and a comment for the first
---@return string
function wavefront.obj(source)
  if source:find "[ \t][+-]?%.%d" then
    source = source:gsub("\nv[nt]?[ \t][^\n]*", with_leading_zeros)
  end
  -- A name may have spaces, so only its extension shows where the next one starts.
  return (
    source:gsub("\nmtllib[ \t][^\n]*", function(line)
      return (line:gsub('(%.[Mm][Tt][Ll]"?)[ \t]+([^#%s])', "%1\nmtllib %2"))
    end)
  )
end

---Assimp makes such a material plain grey, and says nothing.
---@param obj string as `wavefront.obj` gave it
---@param libraries string as `wavefront.mtl` gave them, joined
---@return string[] names of the materials that are used, but in no library
function wavefront.undefined_materials(obj, libraries)
  local undefined = {}
  for name in obj:gmatch "\nusemtl[ \t]+([^\n]+)" do
    undefined[name] = true
  end
  undefined["(null)"] = nil -- Blender's word for none
  for name in libraries:gmatch "\nnewmtl ([^\n]+)" do
    undefined[name] = nil
  end
  return tables.keys(undefined)
end

return wavefront
