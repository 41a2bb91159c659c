#include "inject/flat_shader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inject/sources.h"
#include "inject/uniforms.h"

enum { MOST_OUTPUTS = 8, MOST_INPUTS = 64, TEXT_SIZE = 512, NAME_SIZE = 256 };

static const char NO_TWIN[] = "a shader program does not link with a flat fragment shader";

typedef struct fg_flat_twin {
  GLuint program;
  const char *problem;
  size_t count;
  fg_uniform_copy copies[];
} twin;

static long language_version(const char *text) {
  const char *directive = text ? strstr(text, "#version") : NULL;
  return directive ? strtol(directive + strlen("#version"), NULL, 10) : 0;
}

// OpenGL ES links only shaders of one version. It writes every target, as the original would.
static void write_flat_text(const fg_gl *gl, long version, char text[TEXT_SIZE]) {
  bool es = gl->context->version.es || version == 100 || version == 300 || version == 310 ||
            version == 320;
  if (version < 130) {
    snprintf(text, TEXT_SIZE, "#version %s\nvoid main() { gl_FragColor = vec4(1, 0, 1, 1); }\n",
             es ? "100" : "110");
    return;
  }
  GLint outputs = fg_gl_integer(gl, GL_MAX_DRAW_BUFFERS);
  if (outputs > MOST_OUTPUTS) outputs = MOST_OUTPUTS;
  int length =
      snprintf(text, TEXT_SIZE, "#version %ld%s out %s vec4 fg_flat[%d];\nvoid main() {\n", version,
               es ? " es\nlayout(location = 0)" : "\n", es ? "mediump" : "", outputs);
  for (GLint i = 0; i < outputs; i++)
    length +=
        snprintf(text + length, TEXT_SIZE - (size_t)length, "fg_flat[%d] = vec4(1, 0, 1, 1);\n", i);
  snprintf(text + length, TEXT_SIZE - (size_t)length, "}\n");
}

static void attach(GLuint program, GLenum type, const char *text) {
  GLuint shader = FG_GL(CREATESHADER, "glCreateShader")(type);
  FG_GL(SHADERSOURCE, "glShaderSource")(shader, 1, &text, NULL);
  FG_GL(COMPILESHADER, "glCompileShader")(shader);
  FG_GL(ATTACHSHADER, "glAttachShader")(program, shader);
  FG_GL(DELETESHADER, "glDeleteShader")(shader);
}

static GLint program_value(GLuint program, GLenum name) {
  GLint value = 0;
  FG_GL(GETPROGRAMIV, "glGetProgramiv")(program, name, &value);
  return value;
}

// Gives 0 if it does not link.
static GLuint link_with_flat(const fg_gl *gl, GLuint program, long version) {
  char text[TEXT_SIZE];
  write_flat_text(gl, version, text);
  attach(program, GL_FRAGMENT_SHADER, text);
  FG_GL(LINKPROGRAM, "glLinkProgram")(program);
  if (program_value(program, GL_LINK_STATUS)) return program;
  FG_GL(DELETEPROGRAM, "glDeleteProgram")(program);
  return 0;
}

static void copy_attribute_locations(GLuint from, GLuint to) {
  for (GLint i = 0, count = program_value(from, GL_ACTIVE_ATTRIBUTES); i < count; i++) {
    char name[NAME_SIZE] = "";
    GLint size;
    GLenum type;
    FG_GL(GETACTIVEATTRIB, "glGetActiveAttrib")
    (from, (GLuint)i, NAME_SIZE, NULL, &size, &type, name);
    name[strcspn(name, "[")] = 0;
    GLint location = FG_GL(GETATTRIBLOCATION, "glGetAttribLocation")(from, name);
    if (location >= 0 && strncmp(name, "gl_", 3) != 0)
      FG_GL(BINDATTRIBLOCATION, "glBindAttribLocation")(to, (GLuint)location, name);
  }
}

static const char *why_no_twin(GLuint original, const fg_sources *sources) {
  static const char NO_SOURCE[] = "a shader program came from a binary, without its source";
  if (sources->count == 0) return NO_SOURCE;
  for (size_t i = 0; i < sources->count; i++) {
    if (!sources->shaders[i].text) return NO_SOURCE;
    if (strstr(sources->shaders[i].text, "subroutine"))
      return "a shader has subroutines, whose choice is lost with a change of program";
  }
  return program_value(original, GL_LINK_STATUS) ? NULL : "a shader program in use failed to link";
}

// A linker drops the work for outputs that nothing reads, and that would pass for the cost of the
// fragment shader. Outputs that are named for transform feedback stay, even if none is ever
// captured.
static void keep_outputs(GLuint program, const fg_sources *sources) {
  GLuint alone = FG_GL(CREATEPROGRAM, "glCreateProgram")();
  for (size_t i = 0; i < sources->count; i++)
    if (sources->shaders[i].stage == FG_SOURCE_FRAGMENT)
      attach(alone, GL_FRAGMENT_SHADER, sources->shaders[i].text);
  FG_GL(PROGRAMPARAMETERI, "glProgramParameteri")(alone, GL_PROGRAM_SEPARABLE, GL_TRUE);
  FG_GL(LINKPROGRAM, "glLinkProgram")(alone);
  GLint inputs = 0;
  if (program_value(alone, GL_LINK_STATUS)) FG_GL(GETPROGRAMINTERFACEIV, "glGetProgramInterfaceiv")
  (alone, GL_PROGRAM_INPUT, GL_ACTIVE_RESOURCES, &inputs);
  char names[MOST_INPUTS][NAME_SIZE];
  const char *kept[MOST_INPUTS];
  GLsizei count = 0;
  for (GLint i = 0; i < inputs && count < MOST_INPUTS; i++) {
    char *name = names[count];
    FG_GL(GETPROGRAMRESOURCENAME, "glGetProgramResourceName")
    (alone, GL_PROGRAM_INPUT, (GLuint)i, NAME_SIZE, NULL, name);
    size_t length = strlen(name);
    if (length > 3 && strcmp(name + length - 3, "[0]") == 0) name[length - 3] = 0;
    if (strncmp(name, "gl_", 3) != 0) kept[count++] = name;
  }
  FG_GL(TRANSFORMFEEDBACKVARYINGS, "glTransformFeedbackVaryings")
  (program, count, kept, GL_INTERLEAVED_ATTRIBS);
  FG_GL(DELETEPROGRAM, "glDeleteProgram")(alone);
}

static GLuint link_twin(const fg_gl *gl, GLuint original, const fg_sources *sources,
                        bool keeps_outputs) {
  GLuint program = FG_GL(CREATEPROGRAM, "glCreateProgram")();
  long version = 0;
  for (size_t i = 0; i < sources->count; i++) {
    const struct fg_source *source = &sources->shaders[i];
    if (source->stage == FG_SOURCE_FRAGMENT) continue;
    attach(program, fg_stage_types[source->stage], source->text);
    if (!version) version = language_version(source->text);
  }
  copy_attribute_locations(original, program);
  if (keeps_outputs) keep_outputs(program, sources);
  return link_with_flat(gl, program, version);
}

// NULL if memory runs out.
static twin *make_twin(const fg_gl *gl, GLuint original, const fg_sources *sources) {
  const char *problem = why_no_twin(original, sources);
  GLuint program = 0;
  if (!problem && fg_gl_is_from(gl, 43, 31)) program = link_twin(gl, original, sources, true);
  if (!problem && !program) program = link_twin(gl, original, sources, false);
  if (!problem && !program) problem = NO_TWIN;
  fg_uniform_copies copies = {0};
  twin *made = NULL;
  if (problem || fg_uniforms_pair(gl, original, program, &copies))
    made = malloc(sizeof *made + copies.count * sizeof *copies.items);
  if (made) *made = (twin){program, problem, copies.count};
  if (made && copies.count) memcpy(made->copies, copies.items, copies.count * sizeof *copies.items);
  free(copies.items);
  return made;
}

static bool lacks_fragment_shader(const fg_sources *sources) {
  for (size_t i = 0; i < sources->count; i++)
    if (sources->shaders[i].stage == FG_SOURCE_FRAGMENT) return false;
  return sources->count > 0;
}

// With the lock.
static const char *use_twin(const fg_gl *gl, fg_flat_shader *flat, bool even_without) {
  fg_sources *sources = fg_sources_of(gl->context, flat->original);
  if (!sources) return "a shader program was deleted while in use";
  if (!even_without && lacks_fragment_shader(sources)) return NULL;
  if (!sources->twin) sources->twin = make_twin(gl, flat->original, sources);
  twin *found = sources->twin;
  if (!found || found->problem) return found ? found->problem : "out of memory";
  gl->UseProgram(found->program);
  fg_uniforms_copy(gl, flat->original, found->program, found->copies, found->count);
  flat->is_in_use = true;
  return NULL;
}

static const char *use_with_fixed_functions(const fg_gl *gl, fg_flat_shader *flat) {
  if (gl->context->needs_program) return "a draw has no shader program";
  if (!flat->for_fixed_functions)
    flat->for_fixed_functions = link_with_flat(gl, FG_GL(CREATEPROGRAM, "glCreateProgram")(), 0);
  if (!flat->for_fixed_functions) return NO_TWIN;
  gl->UseProgram(flat->for_fixed_functions);
  flat->is_in_use = true;
  return NULL;
}

static const char *use_in_pipeline(const fg_gl *gl, fg_flat_shader *flat,
                                   const GLuint programs[FG_SOURCE_STAGES]) {
  if (gl->context->version.es) return "a pipeline of OpenGL ES needs all its outputs to be read";
  for (int stage = 0; flat->original && stage < FG_SOURCE_FRAGMENT; stage++)
    if (programs[stage] == flat->original) return "a pipeline's fragment program has other stages";
  if (flat->original && program_value(flat->original, GL_DELETE_STATUS))
    return "a shader program was deleted while in use";
  if (!flat->for_pipelines) {
    GLuint program = FG_GL(CREATEPROGRAM, "glCreateProgram")();
    FG_GL(PROGRAMPARAMETERI, "glProgramParameteri")(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    flat->for_pipelines = link_with_flat(gl, program, 150);
  }
  if (!flat->for_pipelines) return NO_TWIN;
  gl->UseProgramStages(flat->pipeline, GL_FRAGMENT_SHADER_BIT, flat->for_pipelines);
  flat->is_in_use = true;
  return NULL;
}

const char *fg_flat_shader_use(const fg_gl *gl, fg_flat_shader *flat, bool even_without) {
  if (!fg_gl_is_from(gl, 20, 20)) return "the context has no shaders";
  if (gl->context->captures_vertices) return "transform feedback forbids a change of program";
  GLuint programs[FG_SOURCE_STAGES];
  flat->pipeline = fg_sources_programs(gl->context, false, programs);
  flat->original = programs[FG_SOURCE_FRAGMENT];
  if (flat->pipeline)
    return flat->original || even_without ? use_in_pipeline(gl, flat, programs) : NULL;
  if (!flat->original) return use_with_fixed_functions(gl, flat);
  fg_objects_lock(&gl->context->objects);
  const char *problem = use_twin(gl, flat, even_without);
  fg_objects_unlock(&gl->context->objects);
  return problem;
}

void fg_flat_shader_restore(const fg_gl *gl, fg_flat_shader *flat) {
  if (flat->is_in_use && flat->pipeline)
    gl->UseProgramStages(flat->pipeline, GL_FRAGMENT_SHADER_BIT, flat->original);
  else if (flat->is_in_use)
    gl->UseProgram(flat->original);
  flat->is_in_use = false;
}
