-- Every call by which a buffer's contents can change, for restart_indices.h.

---@param code string
---@param condition string?
---@return string
local function if_followed(code, condition)
  return ("if (fg_has_restart_free_buffers && %s) %s"):format(condition or "true", code)
end

---@param buffer string
---@return string
local function exposed(buffer)
  return ("fg_restart_note_exposed(context, 1, &%s);"):format(buffer)
end

local IS_INDEX_BUFFER = "target == GL_ELEMENT_ARRAY_BUFFER"
local UNSEEN = "fg_restart_note_unseen_write(context);"

return {
  headers = { "inject/restart_indices.h" },

  ---@type CallRule[]
  rules = {
    {
      calls = { "glGenBuffers", "glCreateBuffers" },
      after = "fg_restart_note_new(context, n, buffers);",
    },
    {
      calls = { "glBufferData", "glBufferStorage", "glBufferSubData" },
      after = function(has)
        local code = ("fg_restart_note_data(context, %s, size, data);"):format(
          has.offset and "offset" or "0"
        )
        return if_followed(code, IS_INDEX_BUFFER)
      end,
    },
    {
      calls = {
        "glMapBuffer",
        "glMapBufferRange",
        "glClearBufferData",
        "glClearBufferSubData",
        "glBufferStorageMem",
        "glBufferStorageExternal",
      },
      after = if_followed(UNSEEN, IS_INDEX_BUFFER),
    },
    {
      calls = { "glCopyBufferSubData" },
      after = if_followed(UNSEEN, "writeTarget == GL_ELEMENT_ARRAY_BUFFER"),
    },
    {
      calls = { "glBindBuffer", "glBindBufferBase", "glBindBufferRange", "glBindBufferOffset" },
      after = if_followed(exposed "buffer", "target != GL_ELEMENT_ARRAY_BUFFER"),
    },
    {
      calls = { "glBindBuffersBase", "glBindBuffersRange" },
      after = if_followed "fg_restart_note_exposed(context, count, buffers);",
    },
    {
      calls = {
        "glNamedBuffer%a*Data",
        "glNamedBufferStorage%a*",
        "glMapNamedBuffer%a*",
        "glClearNamedBuffer%a*Data",
        "glGetQueryBufferObject%w*",
        "gl%a*TexBuffer%a*",
        "glTextureBuffer%a*",
        "glTransformFeedbackBuffer%a*",
      },
      after = if_followed(exposed "buffer"),
    },
    {
      calls = { "glCopyNamedBufferSubData", "glNamedCopyBufferSubData" },
      after = if_followed(exposed "writeBuffer"),
    },
  },
}
