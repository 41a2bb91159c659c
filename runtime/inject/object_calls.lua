-- The calls by which the preloaded library follows a program's objects. Each rule's `after` comes on
-- top of what calls.lua does around the call. The headers at the end declare what they call.

local parameters = require "inject.parameters"

local first, with_handles = parameters.first, parameters.with_handles

---@param has Parameters
---@return string
local function texture(has)
  if has.texture then
    return "texture"
  end
  local unit = has.texunit and "texunit - GL_TEXTURE0" or "context->objects.unit"
  return ("fg_bound_texture(context, %s, target)"):format(unit)
end

---The texture or renderbuffer that a call gives storage to.
---@param has Parameters
---@param name string
---@return string kind
---@return string object
local function image_of(has, name)
  if name:find "Renderbuffer" then
    return "GL_RENDERBUFFER", first(has, "renderbuffer") or "context->objects.renderbuffer"
  end
  return "GL_TEXTURE", texture(has)
end

---@param has Parameters
---@param name string
---@return string
local function store_image(has, name)
  local kind, object = image_of(has, name)
  local format = first(has, "internalformat", "internalFormat")
  local fields = { (".format = (GLenum)%s"):format(format) }
  for _, field in ipairs { "target", "type", "samples", "level" } do
    if has[field] then
      table.insert(fields, (".%s = %s"):format(field, field))
    end
  end
  for _, side in ipairs { "width", "height", "depth" } do
    table.insert(fields, (".%s = %s"):format(side, first(has, side) or "1"))
  end
  if has.imageSize then
    table.insert(fields, ".image_size = imageSize")
  elseif name:find "Tex%a*Storage" then
    table.insert(fields, ".levels = " .. (first(has, "levels") or "1"))
  end
  local call = "fg_store_image(context, %s, %s, (fg_image_storage){%s});"
  return call:format(kind, object, table.concat(fields, ", "))
end

---@param has Parameters
---@return string
local function attach(has)
  local bound =
    "target == GL_READ_FRAMEBUFFER ? context->objects.read_framebuffer : context->draw_framebuffer"
  return ("fg_attach(context, %s, attachment, (fg_attachment){%s});"):format(
    first(has, "framebuffer") or bound,
    has.texture and "GL_TEXTURE, texture, level" or "GL_RENDERBUFFER, renderbuffer, 0"
  )
end

---@param kind string
---@param names string
---@return string
local function delete(kind, names)
  return ("fg_delete_objects(context, %s, n, %s);"):format(kind, names)
end

---@type CallRule[]
local rules = {
  { calls = { "glActiveTexture" }, after = "context->objects.unit = texture - GL_TEXTURE0;" },
  {
    calls = { "glBindTexture" },
    after = "fg_bind_texture(context, context->objects.unit, target, texture);",
  },
  {
    calls = { "glBindMultiTexture" },
    after = "fg_bind_texture(context, texunit - GL_TEXTURE0, target, texture);",
  },
  { calls = { "glBindTextures" }, after = "fg_bind_textures(context, first, count, textures);" },
  { calls = { "glBindTextureUnit" }, after = "fg_bind_textures(context, unit, 1, &texture);" },
  { calls = { "glCreateTextures" }, after = "fg_create_textures(context, target, n, textures);" },
  {
    calls = { "glBindBuffer", "glBindBufferBase", "glBindBufferRange" },
    after = "fg_bind_buffer(context, target, buffer);",
  },
  { calls = { "glBindVertexArray" }, after = "context->objects.vertex_array = array;" },
  { calls = { "glBindRenderbuffer" }, after = "context->objects.renderbuffer = renderbuffer;" },
  {
    calls = { "glBindFramebuffer" },
    after = "if (target != GL_DRAW_FRAMEBUFFER) context->objects.read_framebuffer = framebuffer;",
  },
  {
    calls = { "glNewList", "glPopAttrib", "glPopClientAttrib" },
    after = "context->objects.has_unseen_bindings = true;",
  },
  {
    calls = { "glViewport" },
    after = "fg_objects_set_viewport(&context->objects, (GLint[]){x, y, width, height});",
  },

  {
    calls = {
      "glTexImage[123]D%a*",
      "glTextureImage[123]D",
      "glMultiTexImage[123]D",
      "glCompressed%a*TexImage[123]D",
      "glCompressedTextureImage[123]D",
      "glCopy%a*TexImage[12]D",
      "glCopyTextureImage[12]D",
      "glTex%a*Storage[123]D",
      "glTex%a*Storage[23]DMultisample",
      "glRenderbufferStorage%a*",
      "glNamedRenderbufferStorage%a*",
    },
    after = store_image,
  },
  {
    calls = { "glEGLImageTarget%w+" },
    after = function(has, name)
      local kind, object = image_of(has, name)
      local is_immutable = name:find "Tex%a*Storage" ~= nil
      return ("fg_egl_image_give(context, %s, %s, image, %s);"):format(kind, object, is_immutable)
    end,
  },
  {
    calls = { "glGenerate%a*Mipmap" },
    after = function(has)
      return ("fg_store_mipmaps(context, %s);"):format(texture(has))
    end,
  },
  {
    calls = { "glBufferData", "glBufferStorage" },
    after = "fg_store_buffer(context, fg_bound_buffer(context, target), target, size);",
  },
  {
    calls = { "glNamedBufferData", "glNamedBufferStorage" },
    after = "fg_store_buffer(context, buffer, 0, size);",
  },
  { calls = { "gl%a*FramebufferTexture%w*", "gl%a*FramebufferRenderbuffer" }, after = attach },
  {
    calls = { "glObjectLabel" },
    after = "fg_label_object(context, identifier, name, length, label);",
  },
  {
    calls = { "glLabelObject" },
    after = "fg_label_object(context, type, object, length ? length : -1, label);",
  },
  { calls = { "glDeleteTextures" }, after = delete("GL_TEXTURE", "textures") },
  { calls = { "glDeleteBuffers" }, after = delete("GL_BUFFER", "buffers") },
  { calls = { "glDeleteRenderbuffers" }, after = delete("GL_RENDERBUFFER", "renderbuffers") },
  { calls = { "glDeleteFramebuffers" }, after = delete("GL_FRAMEBUFFER", "framebuffers") },
  { calls = { "glDeleteVertexArrays" }, after = delete("GL_VERTEX_ARRAY", "arrays") },
  { calls = { "glDeleteTransformFeedbacks" }, after = delete("GL_TRANSFORM_FEEDBACK", "ids") },
  { calls = { "glDeleteProgramPipelines" }, after = delete("GL_PROGRAM_PIPELINE", "pipelines") },

  {
    calls = { "glCreateShader", "glCreateShaderObject" },
    after = "fg_create_code(context, GL_SHADER, result);",
  },
  {
    calls = { "glCreateProgram", "glCreateProgramObject" },
    after = "fg_create_code(context, GL_PROGRAM, result);",
  },
  {
    calls = { "glCreateShaderProgramv" },
    after = "fg_create_code(context, GL_PROGRAM, result); "
      .. "fg_set_source(context, result, count, strings, NULL);",
  },
  { calls = { "glDeleteProgram" }, after = "fg_delete_code(context, program);" },
  { calls = { "glDeleteObject" }, after = "fg_delete_code(context, obj);" },
  {
    calls = { "glShaderSource" },
    after = with_handles "fg_set_source(context, $shader, count, string, length);",
  },
  {
    calls = { "glShaderBinary" },
    after = "fg_set_shader_binary(context, count, shaders, binary, length);",
  },
  {
    calls = { "glAttachShader", "glAttachObject" },
    after = with_handles "fg_replace_shader(context, $program, 0, $shader);",
  },
  {
    calls = { "glDetachShader", "glDetachObject" },
    after = with_handles "fg_replace_shader(context, $program, $shader, 0);",
  },
  {
    calls = { "glLinkProgram" },
    after = with_handles "fg_link_program(context, $program, false);",
  },
  { calls = { "glProgramBinary" }, after = "fg_link_program(context, program, true);" },
  {
    calls = { "glUseProgram", "glUseProgramObject" },
    after = with_handles "fg_use_program(context, $program);",
  },
  {
    calls = { "glUseProgramStages" },
    after = "fg_use_stages(context, pipeline, stages, program);",
  },
  { calls = { "glBindProgramPipeline" }, after = "context->objects.pipeline = pipeline;" },
}

return { rules = rules, headers = { "inject/egl_images.h", "inject/shaders.h", "inject/storage.h" } }
