-- The AMD chips that `compile_for` can name.

local options = require "framegate.util.options"
local tables = require "framegate.util.tables"

local chips = {}

---@class Chip
---@field name string as RADV_FORCE_FAMILY has it
---@field later_name string? in later versions of Mesa

---@type Chip[]
local ALL = {
  { name = "polaris10" },
  { name = "vega10" },
  { name = "vega20" },
  { name = "renoir" },
  { name = "navi10" },
  { name = "navi14" },
  { name = "navi21" },
  { name = "navi22" },
  { name = "navi23" },
  { name = "vangogh" },
  { name = "gfx1100", later_name = "navi31" },
}

chips.rule = options.choice(tables.map(ALL, function(chip)
  return chip.name
end))

---@param name string
---@return string[] names that RADV may know it by
function chips.families(name)
  local chip = ALL[tables.find(chips.rule.choices, name)]
  return { chip.name, chip.later_name }
end

return chips
