-- File paths as text. Nothing here looks at the disk; util/files.lua does that.

local filepath = {}

---@param path string
---@return boolean
function filepath.is_absolute(path)
  return path:sub(1, 1) == "/"
end

---"a/b.lua" gives "a", and "b.lua" gives ".".
---@param path string
---@return string
function filepath.folder(path)
  local folder = path:match "^(.*)/"
  if folder == "" then
    return "/"
  end
  return folder or "."
end

---"a/b.lua" gives "b.lua", and "a/" gives "".
---@param path string
---@return string
function filepath.name(path)
  return path:match "[^/]*$"
end

---"a/b.LUA" gives "lua", and "a/b" gives "".
---@param path string
---@return string
function filepath.extension(path)
  return (path:match "%.([^./]+)$" or ""):lower()
end

---"a/b.lua" gives "a/b".
---@param path string
---@return string
function filepath.without_extension(path)
  return (path:gsub("%.[^./]*$", ""))
end

---"a/b.lua" gives "b". A name that only starts with a dot, such as ".hidden", stays whole.
---@param path string
---@return string
function filepath.stem(path)
  local name = filepath.name(path)
  return name:match "^(.+)%.[^.]*$" or name
end

---An absolute `path` is returned as it is.
---@param folder string
---@param path string
---@return string
function filepath.join(folder, path)
  if folder == "." or filepath.is_absolute(path) then
    return path
  end
  return folder:gsub("/+$", "") .. "/" .. path
end

---The way from a folder down to something in it. Both must be spelt alike, as real paths are.
---@param folder string
---@param path string
---@return string? relative "" for the folder itself, and nil for a path outside it
function filepath.relative_to(folder, path)
  local prefix = folder:gsub("/$", "") .. "/"
  if (path .. "/"):sub(1, #prefix) ~= prefix then
    return nil
  end
  return path:sub(#prefix + 1)
end

---"./a/b" gives "a/b".
---@param path string
---@return string
function filepath.without_leading_dot(path)
  return (path:gsub("^%./+", ""))
end

---For paths that were written on Windows. A run of separators becomes one slash.
---@param path string
---@return string
function filepath.with_forward_slashes(path)
  return (path:gsub("[\\/]+", "/"))
end

---Whether it is under /proc or /sys, whose files are the kernel's and never a user's input.
---@param path string
---@return boolean
function filepath.is_kernel_file(path)
  return path:find "^/proc/" ~= nil or path:find "^/sys/" ~= nil
end

return filepath
