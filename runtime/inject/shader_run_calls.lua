-- Keeps the queries that count shader runs out of the way of the program's own.

return {
  headers = { "inject/shader_runs.h" },

  ---@type CallRule[]
  rules = {
    {
      calls = { "glBeginQuery%a*", "glEndQuery%a*", "glGetQueryiv", "glGetQueryIndexediv" },
      before = "if (context->shader_runs) fg_shader_runs_yield(context, target);",
    },
  },
}
