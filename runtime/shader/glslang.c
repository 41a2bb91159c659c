#include "shader/glslang.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <stdlib.h>
#include <string.h>

static const glslang_stage_t STAGES[FG_STAGE_COUNT] = {
    GLSLANG_STAGE_VERTEX,   GLSLANG_STAGE_TESSCONTROL, GLSLANG_STAGE_TESSEVALUATION,
    GLSLANG_STAGE_GEOMETRY, GLSLANG_STAGE_FRAGMENT,    GLSLANG_STAGE_COMPUTE};

static bool fail_with_log(fg_stage stage, const char *log, fg_error *error) {
  return fg_fail(error, FG_INVALID, "%s shader does not compile:\n%s", fg_stage_names[stage], log);
}

static glslang_input_t describe(fg_stage stage, const char *source, fg_glsl_rules rules) {
  bool opengl = rules == FG_RULES_OPENGL;
  glslang_input_t input = {
      .language = GLSLANG_SOURCE_GLSL,
      .stage = STAGES[stage],
      .client = opengl ? GLSLANG_CLIENT_OPENGL : GLSLANG_CLIENT_VULKAN,
      .client_version = opengl ? GLSLANG_TARGET_OPENGL_450 : GLSLANG_TARGET_VULKAN_1_1,
      .target_language = GLSLANG_TARGET_SPV,
      .target_language_version = GLSLANG_TARGET_SPV_1_3,
      .code = source,
      .default_version = 110,
      .default_profile = GLSLANG_NO_PROFILE,
      .messages = GLSLANG_MSG_SUPPRESS_WARNINGS_BIT,
      .resource = glslang_default_resource(),
  };
  if (rules == FG_RULES_DRIVER) {
    input.client = GLSLANG_CLIENT_NONE;
    input.target_language = GLSLANG_TARGET_NONE;
    input.messages |= GLSLANG_MSG_RELAXED_ERRORS_BIT;
  }
  return input;
}

static glslang_shader_t *preprocess(const glslang_input_t *input, fg_stage stage,
                                    fg_glsl_rules rules, fg_error *error) {
  // Its tables of built-in functions take long to make, so they are kept until the process ends.
  static bool started;
  if (!started) started = glslang_initialize_process();
  glslang_shader_t *shader = glslang_shader_create(input);
  int options = GLSLANG_SHADER_AUTO_MAP_BINDINGS | GLSLANG_SHADER_AUTO_MAP_LOCATIONS;
  if (rules == FG_RULES_RELAXED) options |= GLSLANG_SHADER_VULKAN_RULES_RELAXED;
  glslang_shader_set_options(shader, options);
  if (glslang_shader_preprocess(shader, input)) return shader;
  fail_with_log(stage, glslang_shader_get_info_log(shader), error);
  if (input->messages & GLSLANG_MSG_CASCADING_ERRORS_BIT) return shader;
  glslang_shader_delete(shader);
  return NULL;
}

char *fg_glsl_preprocess(fg_stage stage, const char *source, fg_glsl_rules rules, fg_error *error) {
  // OpenGL's GLSL is preprocessed as a driver does it: for any #version, and without GL_SPIRV.
  glslang_input_t input =
      describe(stage, source, rules == FG_RULES_OPENGL ? FG_RULES_DRIVER : rules);
  if (rules == FG_RULES_DRIVER) input.messages |= GLSLANG_MSG_CASCADING_ERRORS_BIT;
  glslang_shader_t *shader = preprocess(&input, stage, rules, error);
  if (!shader) return NULL;
  char *text = strdup(glslang_shader_get_preprocessed_code(shader));
  glslang_shader_delete(shader);
  if (!text) fg_fail_memory(error);
  return text;
}

static uint32_t *generate(glslang_program_t *program, fg_stage stage, size_t *count,
                          fg_error *error) {
  if (!glslang_program_link(program, GLSLANG_MSG_SUPPRESS_WARNINGS_BIT)) {
    fg_fail(error, FG_INVALID, "shader does not link:\n%s", glslang_program_get_info_log(program));
    return NULL;
  }
  glslang_spv_options_t options = {.disable_optimizer = true};
  glslang_program_SPIRV_generate_with_options(program, STAGES[stage], &options);
  *count = glslang_program_SPIRV_get_size(program);
  uint32_t *words = malloc(*count * sizeof *words);
  if (words)
    glslang_program_SPIRV_get(program, words);
  else
    fg_fail_memory(error);
  return words;
}

uint32_t *fg_glsl_compile(fg_stage stage, const char *source, fg_glsl_rules rules, size_t *count,
                          fg_error *error) {
  glslang_input_t input = describe(stage, source, rules);
  glslang_shader_t *shader = preprocess(&input, stage, rules, error);
  if (!shader) return NULL;
  uint32_t *words = NULL;
  input.messages |= GLSLANG_MSG_CASCADING_ERRORS_BIT; // every error, as a driver's log has
  if (glslang_shader_parse(shader, &input)) {
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    words = generate(program, stage, count, error);
    glslang_program_delete(program);
  } else {
    fail_with_log(stage, glslang_shader_get_info_log(shader), error);
  }
  glslang_shader_delete(shader);
  return words;
}
