-- The groups of OpenGL calls that are timed. generate_wrappers.lua and inject/ both generate
-- their wrappers from this table.
-- An entry is a Lua pattern for whole names, and each group is a counter in profiler/metrics.h.

local DRAWS = {
  "glDrawArrays%a*",
  "glDrawElements%a*",
  "glDrawRangeElements%a*",
  "glDrawTransformFeedback%a*",
  "glMultiDrawArrays%a*",
  "glMultiDrawElements%a*",
}
local TEXTURE_UPLOADS = {
  "glTexImage[123]D",
  "glTexSubImage[123]D",
  "glTextureSubImage[123]D",
  "glCompressedTexImage[123]D",
  "glCompressedTexSubImage[123]D",
  "glCompressedTextureSubImage[123]D",
}
local BUFFER_UPLOADS = {
  "glBufferData",
  "glBufferSubData",
  "glBufferStorage",
  "glNamedBufferData",
  "glNamedBufferSubData",
  "glNamedBufferStorage",
  "glUnmap%a*Buffer",
  "glFlushMapped%a*BufferRange",
}
local MAPS = { "glMap%a*Buffer", "glMap%a*BufferRange" }
local READBACKS = {
  "glReadn?Pixels",
  "glGet%a*BufferSubData",
  "glGetn?TexImage",
  "glGetTextureImage",
  "glGetTextureSubImage",
  "glGetn?CompressedTex%a*Image",
}
local RENDER_WAITS = { "glFinish", "glClientWaitSync" }

return {
  DRAWS = DRAWS,

  ---@type { name: string, calls: string[][] }[]
  groups = {
    {
      name = "draw_api",
      calls = {
        DRAWS,
        { "glDispatchCompute%a*" },
        { "glClear", "glClearBuffer[fiu]+v?", "glClearNamedFramebuffer[fiu]+v?" },
      },
    },
    { name = "upload_api", calls = { TEXTURE_UPLOADS, BUFFER_UPLOADS, MAPS } },
    { name = "texture_api", calls = { TEXTURE_UPLOADS } },
    { name = "wait_api", calls = { RENDER_WAITS, { "glFlush", "glWaitSync", "%a+SwapBuffers" } } },
    {
      name = "shader_api",
      calls = {
        {
          "glCompileShader",
          "glLinkProgram",
          "glCreateShaderProgramv",
          "glSpecializeShader",
          "glProgramBinary",
        },
      },
    },
    { name = "wait_render", calls = { RENDER_WAITS } },
    { name = "wait_transfer", calls = { READBACKS, MAPS } },
  },

  -- Calls that OpenGL's own header does not declare.
  extra = {
    { name = "eglSwapBuffers", result = "unsigned", parameters = "void *display, void *surface" },
    {
      name = "glXSwapBuffers",
      result = "void",
      parameters = "void *display, unsigned long drawable",
    },
  },
}
