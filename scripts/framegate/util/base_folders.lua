-- The two trees of --against, and to which of them a path belongs.

local filepath = require "framegate.util.filepath"

local base_folders = {}

---@class BaseFolders
---@field root string the real path of the base's top folder
---@field counterpart string the folder of the new side that `root` stands for

---One folder may lie inside the other, and the inner one then owns what is in it.
---@param base BaseFolders|Base
---@param path string absolute
---@return string? relative to the new side's folder; nil if the path is not the new side's
function base_folders.on_new_side(base, path)
  if #base.root > #base.counterpart and filepath.relative_to(base.root, path) then
    return nil
  end
  return filepath.relative_to(base.counterpart, path)
end

return base_folders
