-- The hooks behind `api_errors` and `shader_compiles`, as rules of the kind that calls.lua describes.

local with_handles = require("inject.parameters").with_handles

-- AMD's older extension has calls of these names with other parameters, and a callback of its own.
---@param code string
---@return Code
local function unless_amd(code)
  return function(_, name)
    return name:find "AMD$" and "" or code
  end
end

return {
  headers = { "inject/debug_output.h", "inject/shader_errors.h" },

  ---@type CallRule[]
  rules = {
    {
      calls = { "glDebugMessageCallback" },
      before = unless_amd "if (context->debug) fg_debug_track_callback(context, &callback, &userParam);",
    },
    {
      calls = { "glDebugMessageControl" },
      after = "if (context->debug) fg_debug_track_control(context, source, type, severity, count, ids, enabled);",
    },
    { calls = { "glPopDebugGroup" }, after = "if (context->debug) fg_debug_track_pop(context);" },
    {
      calls = { "glEnable" },
      after = "if (cap == GL_DEBUG_OUTPUT && context->debug) fg_debug_track_switch(context, true);",
    },
    {
      calls = { "glDisable" },
      after = "if (cap == GL_DEBUG_OUTPUT && context->debug) fg_debug_track_switch(context, false);",
    },
    {
      calls = { "glIsEnabled" },
      after = "if (cap == GL_DEBUG_OUTPUT && context->debug) result = context->debug->program.enabled;",
    },
    {
      calls = { "glGetIntegerv", "glGetInteger64v", "glGetBooleanv", "glGetFloatv", "glGetDoublev" },
      after = function(has, name)
        local code = "if (fg_is_debug_query(context, pname)) "
          .. "*%s = fg_debug_query(&context->debug->program, pname)%s;"
        return code:format(has.data and "data" or "params", name:find "Boolean" and " != 0" or "")
      end,
    },
    {
      calls = { "glGetPointerv" },
      after = [[if (pname == GL_DEBUG_CALLBACK_FUNCTION && context->debug)
    __builtin_memcpy(params, &context->debug->program.callback, sizeof *params);
  if (pname == GL_DEBUG_CALLBACK_USER_PARAM && context->debug)
    *params = (void *)context->debug->program.user;]],
    },
    {
      calls = { "glGetDebugMessageLog" },
      after = unless_amd [[if (context->debug)
    result = fg_debug_read_log(&context->debug->program, count, bufSize, sources, types, ids,
                               severities, lengths, messageLog);]],
    },

    {
      calls = { "glCompileShader", "glCompileShaderInclude", "glSpecializeShader" },
      after = with_handles "fg_shader_track_build(context, $object, false);",
    },
    {
      calls = { "glLinkProgram" },
      after = with_handles "fg_shader_track_build(context, $object, true);",
    },
    {
      calls = { "glCreateShaderProgramv?" },
      after = "fg_shader_track_build(context, result, true);",
    },
    -- A cached binary that the driver refuses is no error: the program then compiles its source.
    {
      calls = { "glProgramBinary", "glProgramString" },
      after = "fg_count_event(context, FG_COUNTER_SHADER_COMPILES);",
    },
    {
      calls = { "glGetShaderiv", "glGetProgramiv", "glGetObjectParameteriv" },
      after = function(has, name)
        if has.target or has.id or name:find "NV$" then -- of assembly programs
          return ""
        end
        local code = "if (pname == GL_COMPILE_STATUS || pname == GL_LINK_STATUS) "
          .. "fg_shader_track_wait(context, $object);"
        return with_handles(code)(has)
      end,
    },
    {
      calls = { "glUseProgram", "glUseProgramObject" },
      before = "unsigned errors = context->error_count;",
      after = with_handles [[if (errors == context->error_count) context->program_in_use = $object != 0;
  if (context->builds.count) fg_shader_track_wait(context, $object);]],
    },
    { calls = { "glUseShaderProgram" }, after = "context->pipeline_in_use |= program != 0;" },
    { calls = { "glBindProgramPipeline" }, after = "context->pipeline_in_use = pipeline != 0;" },
  },
}
