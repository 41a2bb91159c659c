-- What the preloaded library does around each call, beside timing it. Every rule that matches a name,
-- less its vendor's suffix, applies in turn. `before` and `after` are C, or give it from the set of
-- the call's parameters; `context` and `result` are at hand. tracking.h declares what they call.

local groups = require "counters.groups"
local parameters = require "inject.parameters"

---@alias Code string|fun(has: Parameters, name: string): string

---@class CallRule
---@field calls string[] Lua patterns for whole names
---@field before Code?
---@field after Code?
---@field filter "DRAW"|"DISPATCH"|"FILL"|"LIST"|"BEGIN"|"END"? what it is to draw_filter.h
---@field only_with_filter boolean?
---@field group string? for calls that the core profile lacks, and so groups.lua too

local DRAWS = "fg_frames_draw(context, context->draw_framebuffer);"
local SHADES = DRAWS .. " fg_passes_note_shaders(context);"
local WORKS = "fg_frames_work(context);"

---@param has Parameters
---@return string
local function count_draw(has)
  if not (has.mode and has.count) then
    return "fg_count_hidden_draw(context);"
  end
  local index_type = has.indices and "type" or "0"
  local is_multi_draw = has.count:find "*"
  if is_multi_draw then
    local draws = parameters.first(has, "primcount") or "drawcount"
    return ("fg_count_draws(context, mode, %s, count, %s, 1);"):format(index_type, draws)
  end
  local instances = parameters.first(has, "primcount", "instancecount") or "1"
  return ("fg_count_draws(context, mode, %s, &count, 1, %s);"):format(index_type, instances)
end

---@param has Parameters
---@return string
local function count_image(has)
  local data = parameters.first(has, "pixels", "bits") or "data"
  if has.imageSize then
    return ("fg_count_image(context, %s, (uint64_t)imageSize);"):format(data)
  end
  return ("fg_count_image(context, %s, fg_image_size(width, %s, %s, format, type));"):format(
    data,
    parameters.first(has, "height") or "1",
    parameters.first(has, "depth") or "1"
  )
end

---@param has Parameters
---@param name string
---@return string
local function count_map(has, name)
  if has.length then
    return "if (result) fg_count_map(context, length, access);"
  end
  local query = name:gsub("Map(%a*Buffer)", "Get%1Parameteriv"):gsub("OES$", "")
  return ('if (result) fg_count_whole_map(context, "%s", %s, access);'):format(
    query,
    parameters.first(has, "target") or "buffer"
  )
end

return {
  SUFFIXES = { "ARB", "EXT", "OES", "KHR", "NV", "AMD", "ANGLE" },

  ---@type CallRule[]
  rules = {
    {
      calls = groups.DRAWS,
      before = SHADES,
      after = function(has)
        return count_draw(has) .. " fg_shader_check_draw(context);"
      end,
      filter = "DRAW",
    },
    {
      calls = { "glRect[dfis]v?", "glEvalMesh[12]" },
      group = "draw_api",
      before = SHADES,
      after = "fg_track_end(context);",
      filter = "DRAW",
    },
    {
      calls = { "glCallLists?", "glDrawMeshTasks%a*", "glMultiDrawMeshTasks%a*" },
      group = "draw_api",
      before = SHADES,
      after = "fg_count_hidden_draw(context);",
      filter = "DRAW",
    },
    { calls = { "glCallLists?" }, filter = "LIST" },
    {
      calls = { "glBegin" },
      group = "draw_api",
      before = SHADES,
      after = "context->in_begin = true;",
      filter = "BEGIN",
    },
    { calls = { "glEnd" }, group = "draw_api", after = "fg_track_end(context);", filter = "END" },
    {
      calls = { "glDrawPixels", "glCopyPixels", "glBitmap" },
      group = "draw_api",
      before = DRAWS,
      after = "fg_count_draws(context, GL_POINTS, 0, NULL, 0, 0);",
      filter = "DRAW",
    },
    { calls = { "glBitmap" }, filter = "LIST" }, -- it moves the raster position
    {
      calls = { "glDispatchCompute%a*" },
      before = "fg_frames_dispatch(context);",
      after = "fg_count_dispatch(context);",
      filter = "DISPATCH",
    },
    {
      calls = { "glClear", "glClearBuffer[fiu]+v?", "glBlitFramebuffer" },
      before = DRAWS,
      filter = "FILL",
    },
    {
      calls = { "glClearNamedFramebuffer[fiu]+v?" },
      before = "fg_frames_draw(context, framebuffer);",
      filter = "FILL",
    },
    {
      calls = { "glBlitNamedFramebuffer" },
      before = "fg_frames_draw(context, drawFramebuffer);",
      filter = "FILL",
    },

    {
      calls = {
        "glTex%a*Image[123]D",
        "glCompressedTex%a*Image[123]D",
        "glMultiTex%a*Image[123]D",
        "glCompressedMultiTex%a*Image[123]D",
      },
      group = "upload_api texture_api",
      before = WORKS,
      after = count_image,
    },
    {
      calls = { "glBufferData", "glBufferSubData", "glBufferStorage" },
      before = WORKS,
      after = "if (data) fg_count_upload(context, size);",
    },
    {
      calls = { "glNamedBufferData", "glNamedBufferSubData", "glNamedBufferStorage" },
      before = WORKS,
      after = "if (data) fg_count_upload(context, size);",
    },
    { calls = { "glMap%a*Buffer", "glMap%a*BufferRange" }, after = count_map },
    {
      calls = { "glFlushMapped%a*BufferRange" },
      before = WORKS,
      after = "fg_count_upload(context, length);",
    },
    {
      calls = {
        "glUnmap%a*Buffer",
        "glReadn?Pixels",
        "glGenerate%a*Mipmap",
        "glCopyTex%a*Image[123]D",
        "glCopyImageSubData",
        "glCopy%a*BufferSubData",
        "glClearTex%a*Image",
        "glClear%a*Buffer%a*Data",
      },
      before = WORKS,
    },
    -- These give the GPU work, allocate or wait. They are in no metric's group, and are timed so that
    -- their time is not taken for the program's own.
    {
      calls = {
        "glGenerate%a*Mipmap",
        "glBlit%a*Framebuffer",
        "glCopy%a*Image[123]D",
        "glCopyImageSubData",
        "gl%a*Copy%a*BufferSubData",
        "glClearTex%a*Image",
        "glClear%a*Buffer%a*Data",
        "glAccum",
        "glInvalidate%a+",
        "glDiscardFramebuffer",
        "glMemoryBarrier%a*",
        "glTextureBarrier",
        "glBlendBarrier",
        "glTex%a*Storage[123]D%a*",
        "glTexImage[23]DMultisample",
        "gl%a*RenderbufferStorage%a*",
        "glFenceSync",
        "glGetQueryObject%w+",
      },
      group = "driver_time",
    },

    {
      calls = { "glFenceSync" },
      before = "fg_frames_before_flush(context);",
      after = "fg_frames_after_flush(context);",
    },
    {
      calls = { "glPushDebugGroup" },
      after = "fg_track_push_group(context, source, length, message);",
    },
    {
      calls = { "glPushGroupMarker" },
      after = "fg_track_push_group(context, GL_DEBUG_SOURCE_APPLICATION, length ? length : -1, marker);",
    },
    { calls = { "glPopDebugGroup", "glPopGroupMarker" }, before = "fg_frames_pop(context);" },
    {
      calls = { "glBindFramebuffer" },
      after = "if (target != GL_READ_FRAMEBUFFER) context->draw_framebuffer = framebuffer;",
    },
    {
      calls = { "glDeleteFramebuffers" },
      after = "fg_track_delete(&context->draw_framebuffer, n, framebuffers);",
    },
    { calls = { "glEnable" }, after = "fg_track_capability(context, cap, true);" },
    { calls = { "glDisable" }, after = "fg_track_capability(context, cap, false);" },
    { calls = { "glNewList" }, before = "fg_track_new_list(context, list, mode);" },
    { calls = { "glEndList" }, after = "context->list_mode = 0;" },
    {
      calls = { "glGetIntegerv", "glGetInteger64v", "glGetBooleanv", "glGetFloatv" },
      after = function(has)
        local out = parameters.first(has, "data", "params") or "result"
        return ("if (pname == GL_GPU_DISJOINT_EXT && context->version.es) *%s = fg_track_disjoint(context, *%s != 0);"):format(
          out,
          out
        )
      end,
    },
  },

  -- Written by hand.
  own = {
    "eglCreateContext",
    "eglCreateImage",
    "eglCreateImageKHR",
    "eglCreatePlatformWindowSurface",
    "eglCreatePlatformWindowSurfaceEXT",
    "eglCreateWindowSurface",
    "eglDestroyContext",
    "eglDestroyImage",
    "eglDestroyImageKHR",
    "eglDestroySurface",
    "eglGetDisplay",
    "eglGetPlatformDisplay",
    "eglGetPlatformDisplayEXT",
    "eglGetProcAddress",
    "eglMakeCurrent",
    "eglReleaseThread",
    "eglSwapBuffers",
    "eglSwapBuffersWithDamageEXT",
    "eglSwapBuffersWithDamageKHR",
    "eglSwapInterval",
    "eglTerminate",
    "glFinish",
    "glFlush",
    "glXCreateContext",
    "glXCreateContextAttribsARB",
    "glXCreateNewContext",
    "glXCreateWindow",
    "glXDestroyContext",
    "glXDestroyWindow",
    "glXGetProcAddress",
    "glXGetProcAddressARB",
    "glXMakeContextCurrent",
    "glXMakeCurrent",
    "glXMakeCurrentReadSGI",
    "glXSwapBuffers",
    "glXSwapIntervalEXT",
    "glXSwapIntervalMESA",
    "glXSwapIntervalSGI",
  },
}
