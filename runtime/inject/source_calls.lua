-- What draws and experiments must know of a program beside its draws: its shaders' sources, and
-- which state it sets where a filter cannot simply put it back.

local with_handles = require("inject.parameters").with_handles

local LISTED = "if (context->list_mode) fg_filter_note_listed(%s);"

return {
  only_with_filter = true,
  headers = { "inject/draw_filter.h", "inject/experiments.h", "inject/sources.h" },

  ---@type CallRule[]
  rules = {
    {
      calls = { "glCreateShader", "glCreateShaderObject" },
      after = function(has)
        return ("fg_sources_note_shader(context, result, %s);"):format(
          has.type and "type" or "shaderType"
        )
      end,
    },
    {
      calls = { "glCreateProgram", "glCreateProgramObject", "glCreateShaderProgramv" },
      after = "fg_sources_note_program(context, result);",
    },
    {
      calls = { "glCreateShaderProgramv" },
      after = "fg_sources_note_shader(context, result, type); "
        .. "fg_sources_note_text(context, result, count, strings, NULL);",
    },
    {
      calls = { "glShaderSource" },
      after = with_handles "fg_sources_note_text(context, $shader, count, string, length);",
    },
    {
      calls = { "glLinkProgram" },
      after = with_handles "fg_sources_note_link(context, $program, false);",
    },
    { calls = { "glProgramBinary" }, after = "fg_sources_note_link(context, program, true);" },

    {
      calls = { "glBeginTransformFeedback", "glResumeTransformFeedback" },
      after = "context->captures_vertices = true;",
    },
    {
      calls = { "glEndTransformFeedback", "glPauseTransformFeedback" },
      after = "context->captures_vertices = false;",
    },
    {
      calls = {
        "glEnablei",
        "glDisablei",
        "glEnableIndexed",
        "glDisableIndexed",
        "glScissorIndexedv?",
        "glScissorArrayv",
        "glViewportIndexedfv?",
        "glViewportArrayv",
      },
      after = "context->has_indexed_state = true;",
    },
    {
      calls = { "glEnable", "glDisable" },
      after = LISTED:format "(cap == GL_BLEND ? FG_EXPERIMENT_NO_BLEND : 0) | (cap == GL_SCISSOR_TEST ? FG_EXPERIMENT_ONE_PIXEL : 0)",
    },
    { calls = { "glScissor" }, after = LISTED:format "FG_EXPERIMENT_ONE_PIXEL" },
    { calls = { "glBindTexture" }, after = LISTED:format "FG_EXPERIMENT_TINY_TEXTURES" },
    {
      calls = { "glUseProgram", "glUseProgramObject" },
      after = LISTED:format "FG_EXPERIMENT_FLAT_SHADER | FG_EXPERIMENT_OVERDRAW",
    },
  },
}
