-- Writes DDS and KTX2 files from `{ format, width, height, levels, layers, cube, block }`. Each block
-- is full of one byte, which tells its level and layer.

local containers = {}

local function layer_count(spec)
  return (spec.cube and 6 or 1) * (spec.layers or 1)
end

local function blocks(spec, level, layer)
  local function across(side)
    return (math.max(side >> level, 1) + 3) // 4
  end
  return string.char(16 * level + layer):rep(across(spec.width) * across(spec.height) * spec.block)
end

--- All layers of one level, as texture:read gives them.
function containers.level(spec, level)
  local layers = {}
  for layer = 0, layer_count(spec) - 1 do
    layers[#layers + 1] = blocks(spec, level, layer)
  end
  return table.concat(layers)
end

--- `format` is a four-letter code, or a DXGI_FORMAT.
function containers.dds(spec)
  local is_dx10 = type(spec.format) == "number"
  local parts = {
    string.pack(
      "<c4I4I4I4I4I4I4I4c44",
      "DDS ",
      124,
      0x21007,
      spec.height,
      spec.width,
      0,
      0,
      spec.levels,
      ""
    ),
    string.pack("<I4I4c4c20", 32, 4, is_dx10 and "DX10" or spec.format, ""),
    string.pack("<I4I4c12", 0x401008, spec.cube and 0xFE00 or 0, ""),
    is_dx10
        and string.pack("<I4I4I4I4I4", spec.format, 3, spec.cube and 4 or 0, spec.layers or 1, 0)
      or "",
  }
  for layer = 0, layer_count(spec) - 1 do
    for level = 0, spec.levels - 1 do
      parts[#parts + 1] = blocks(spec, level, layer)
    end
  end
  return table.concat(parts)
end

--- `format` is a VkFormat. The smallest level comes first.
function containers.ktx2(spec)
  local index, data, start = "", "", 80 + 24 * spec.levels
  for level = spec.levels - 1, 0, -1 do
    local bytes = containers.level(spec, level)
    index = string.pack("<I8I8I8", start + #data, #bytes, #bytes) .. index
    data = data .. bytes
  end
  return "\xABKTX 20\xBB\r\n\x1A\n"
    .. string.pack("<I4I4I4I4I4", spec.format, 1, spec.width, spec.height, 0)
    .. string.pack("<I4I4I4c36", spec.layers or 0, spec.cube and 6 or 1, spec.levels, "")
    .. index
    .. data
end

return containers
