-- The calls that give a buffer or a texture to a container, for containers.h. Those for index buffers
-- by target and for framebuffers are in object_calls.lua.

local BOUND_ARRAY = "context->objects.vertex_array"

-- A rule for the calls that point an array at the bound buffer, or at one that they name.
---@param slot string
---@param ... string the calls
---@return CallRule
local function pointer(slot, ...)
  return {
    calls = { ... },
    after = function(has)
      return ("fg_hold_in_vertex_array(context, %s, %s, %s);"):format(
        has.vaobj and "vaobj" or BOUND_ARRAY,
        slot,
        has.buffer and "buffer" or "context->objects.buffers[FG_ARRAY_BUFFER_PLACE]"
      )
    end,
  }
end

---@param has Parameters
---@return string
local function hold_feedback(has)
  local range = has.buffers and "first, count, buffers" or "index, 1, &buffer"
  if has.xfb then
    return ("fg_hold_feedback_buffers(context, xfb, %s);"):format(range)
  end
  return "if (target == GL_TRANSFORM_FEEDBACK_BUFFER) "
    .. ("fg_hold_feedback_buffers(context, context->objects.feedback, %s);"):format(range)
end

---@type CallRule[]
local rules = {
  pointer(
    "fg_attribute_slot(index)",
    "glVertexAttrib[IL]?Pointer",
    "glVertexArrayVertexAttrib[IL]?Offset"
  ),
  pointer(
    "fg_attribute_slot(bindingindex)",
    "glBindVertexBuffer",
    "glVertexArrayVertexBuffer",
    "glVertexArrayBindVertexBuffer"
  ),
  pointer("FG_SLOT_ELEMENTS", "glVertexArrayElementBuffer"),
  pointer("FG_SLOT_VERTEX", "glVertexPointer", "glVertexArrayVertexOffset", "glInterleavedArrays"),
  pointer("FG_SLOT_NORMAL", "glNormalPointer", "glVertexArrayNormalOffset"),
  pointer("FG_SLOT_COLOR", "glColorPointer", "glVertexArrayColorOffset"),
  pointer("FG_SLOT_SECOND_COLOR", "glSecondaryColorPointer", "glVertexArraySecondaryColorOffset"),
  pointer("FG_SLOT_COLOR_INDEX", "glIndexPointer", "glVertexArrayIndexOffset"),
  pointer("FG_SLOT_FOG", "glFogCoordPointer", "glVertexArrayFogCoordOffset"),
  pointer("FG_SLOT_EDGE_FLAG", "glEdgeFlagPointer", "glVertexArrayEdgeFlagOffset"),
  pointer(
    "fg_coordinates_slot(context->objects.client_unit)",
    "glTexCoordPointer",
    "glVertexArrayTexCoordOffset"
  ),
  pointer(
    "fg_coordinates_slot(texunit - GL_TEXTURE0)",
    "glMultiTexCoordPointer",
    "glVertexArrayMultiTexCoordOffset"
  ),
  {
    calls = { "glClientActiveTexture" },
    after = "context->objects.client_unit = texture - GL_TEXTURE0;",
  },
  {
    calls = { "glBindVertexBuffers" },
    after = ("fg_hold_vertex_buffers(context, %s, first, count, buffers);"):format(BOUND_ARRAY),
  },
  {
    calls = { "glVertexArrayVertexBuffers" },
    after = "fg_hold_vertex_buffers(context, vaobj, first, count, buffers);",
  },

  { calls = { "glBindTransformFeedback" }, after = "context->objects.feedback = id;" },
  {
    calls = {
      "glBindBuffers?Base",
      "glBindBuffers?Range",
      "glBindBufferOffset",
      "glTransformFeedbackBuffer%a*",
    },
    after = hold_feedback,
  },

  {
    calls = { "glTexBuffer%a*" },
    after = "fg_hold_texture_buffer(context, fg_bound_texture(context, context->objects.unit, target), buffer);",
  },
  {
    calls = { "glMultiTexBuffer" },
    after = "fg_hold_texture_buffer(context, fg_bound_texture(context, texunit - GL_TEXTURE0, target), buffer);",
  },
  { calls = { "glTextureBuffer%a*" }, after = "fg_hold_texture_buffer(context, texture, buffer);" },
  {
    calls = { "glTextureView" },
    after = "fg_hold_viewed_texture(context, texture, target, origtexture);",
  },
}

return { rules = rules, headers = { "inject/bindings.h", "inject/containers.h" } }
