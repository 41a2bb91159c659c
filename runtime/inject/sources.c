#include "inject/sources.h"

#include <stdlib.h>
#include <string.h>

const GLenum fg_stage_types[FG_SOURCE_STAGES] = {GL_VERTEX_SHADER,          GL_TESS_CONTROL_SHADER,
                                                 GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER,
                                                 GL_FRAGMENT_SHADER,        GL_COMPUTE_SHADER};

static atomic_uint last_number;

// With the lock. NULL in a run that needs none.
static fg_sources *need_sources(fg_context *context, GLuint name) {
  if (!context->filter) return NULL;
  fg_object *object = fg_object_find_code(&context->objects, name);
  if (object && !object->sources) object->sources = calloc(1, sizeof *object->sources);
  return object ? object->sources : NULL;
}

static void empty(fg_sources *sources) {
  for (size_t i = 0; i < sources->count; i++)
    free(sources->shaders[i].text);
  free(sources->twin);
  free(sources->samplers);
  *sources = (fg_sources){.number = sources->number};
}

void fg_sources_free(fg_sources *sources) {
  if (sources) empty(sources);
  free(sources);
}

void fg_sources_note_shader(fg_context *context, GLuint shader, GLenum type) {
  fg_objects_lock(&context->objects);
  fg_sources *sources = need_sources(context, shader);
  for (int stage = 0; sources && stage < FG_SOURCE_STAGES; stage++)
    if (fg_stage_types[stage] == type) sources->shaders[sources->count++].stage = stage;
  fg_objects_unlock(&context->objects);
}

void fg_sources_note_program(fg_context *context, GLuint program) {
  fg_objects_lock(&context->objects);
  fg_sources *sources = need_sources(context, program);
  if (sources) sources->number = ++last_number;
  fg_objects_unlock(&context->objects);
}

// Frees the text, and gives NULL, if memory runs out.
static char *append(char *text, const char *more, size_t length) {
  size_t had = text ? strlen(text) : 0;
  char *longer = realloc(text, had + length + 1);
  if (!longer) {
    free(text);
    return NULL;
  }
  memcpy(longer + had, more, length);
  longer[had + length] = 0;
  return longer;
}

void fg_sources_note_text(fg_context *context, GLuint name, GLsizei count,
                          const GLchar *const *texts, const GLint *lengths) {
  fg_objects_lock(&context->objects);
  fg_sources *sources = need_sources(context, name);
  if (sources && sources->count == 1) {
    char *text = NULL;
    for (GLsizei i = 0; texts && i < count && texts[i] && (text || i == 0); i++) {
      size_t most = lengths && lengths[i] >= 0 ? (size_t)lengths[i] : SIZE_MAX / 2;
      text = append(text, texts[i], strnlen(texts[i], most));
    }
    free(sources->shaders[0].text);
    sources->shaders[0].text = text;
  }
  fg_objects_unlock(&context->objects);
}

static void copy_attached(fg_objects *objects, const fg_object *program) {
  fg_sources *sources = program->sources;
  fg_source_stage labelled = FG_SOURCE_VERTEX;
  for (size_t i = 0; i < FG_COUNT(program->code.attached); i++) {
    const fg_object *shader = fg_object_find(objects, GL_SHADER, program->code.attached[i]);
    if (!shader || !shader->sources || shader->sources->count == 0) continue;
    struct fg_source source = shader->sources->shaders[0];
    if (source.text) source.text = strdup(source.text);
    sources->shaders[sources->count++] = source;
    if (!*shader->label || source.stage < labelled) continue;
    labelled = source.stage;
    memcpy(sources->shader_label, shader->label, sizeof shader->label);
  }
}

void fg_sources_note_link(fg_context *context, GLuint program, bool from_binary) {
  fg_objects_lock(&context->objects);
  const fg_object *object = fg_object_find(&context->objects, GL_PROGRAM, program);
  if (object && object->sources) {
    empty(object->sources);
    if (!from_binary) copy_attached(&context->objects, object);
  }
  fg_objects_unlock(&context->objects);
}

fg_sources *fg_sources_of(fg_context *context, GLuint program) {
  const fg_object *object = fg_object_find(&context->objects, GL_PROGRAM, program);
  return object ? object->sources : NULL;
}

bool fg_sources_contain(const fg_sources *sources, fg_source_stage stage, const char *word) {
  for (const struct fg_source *at = sources->shaders; at < sources->shaders + sources->count; at++)
    if (at->stage == stage && at->text && strstr(at->text, word)) return true;
  return false;
}

GLuint fg_sources_programs(fg_context *context, bool of_dispatch,
                           GLuint programs[FG_SOURCE_STAGES]) {
  GLint program = 0; // which a display list may have set, and no hook seen
  if (context->version.number >= 20) context->get_integers(GL_CURRENT_PROGRAM, &program);
  GLuint pipeline = program ? 0 : context->objects.pipeline;
  PFNGLGETPROGRAMPIPELINEIVPROC get =
      pipeline ? FG_GL(GETPROGRAMPIPELINEIV, "glGetProgramPipelineiv") : NULL;
  bool has_all_stages = fg_context_is_from(context, 40, 32);
  for (int stage = 0; stage < FG_SOURCE_STAGES; stage++) {
    bool is_optional = stage > FG_SOURCE_VERTEX && stage < FG_SOURCE_FRAGMENT;
    bool runs = fg_stage_types[stage] && of_dispatch == (stage == FG_SOURCE_COMPUTE);
    GLint found = runs ? program : 0;
    if (get && runs && (!is_optional || has_all_stages))
      get(pipeline, fg_stage_types[stage], &found);
    programs[stage] = (GLuint)found;
  }
  return pipeline;
}

// With the lock.
static void send(fg_context *context, const GLuint programs[FG_SOURCE_STAGES], uint32_t number) {
  fg_shader_sources all = {.number = number};
  char *texts[FG_SOURCE_STAGES] = {0};
  for (int stage = 0; stage < FG_SOURCE_STAGES; stage++) {
    const fg_object *program = fg_object_find(&context->objects, GL_PROGRAM, programs[stage]);
    const fg_sources *sources = program ? program->sources : NULL;
    if (!sources) continue;
    if (*sources->shader_label) all.label = sources->shader_label;
    if (*program->label) all.label = program->label;
    for (size_t i = 0; i < sources->count; i++) {
      const struct fg_source *source = &sources->shaders[i];
      if (source->text && (int)source->stage == stage)
        texts[stage] = append(texts[stage], source->text, strlen(source->text));
    }
    all.texts[stage] = texts[stage];
  }
  fg_draws_send_sources(&all);
  for (int stage = 0; stage < FG_SOURCE_STAGES; stage++)
    free(texts[stage]);
}

// Each combination of programs is a shader of its own, numbered when it is first timed.
static uint32_t send_combination(fg_context *context, const GLuint programs[FG_SOURCE_STAGES]) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static fg_id_map numbers;
  uint64_t key = FG_HASH_START;
  for (int stage = 0; stage < FG_SOURCE_STAGES; stage++) {
    const fg_sources *sources = fg_sources_of(context, programs[stage]);
    key = fg_hash(key, sources ? &sources->number : &programs[stage], sizeof(uint32_t));
  }
  pthread_mutex_lock(&lock);
  uintptr_t number = (uintptr_t)fg_id_map_get(&numbers, key);
  if (!number) {
    number = ++last_number;
    fg_id_map_add(&numbers, key, (void *)number); // NOLINT(performance-no-int-to-ptr)
    send(context, programs, (uint32_t)number);
  }
  pthread_mutex_unlock(&lock);
  return (uint32_t)number;
}

uint32_t fg_sources_send(fg_context *context, bool of_dispatch) {
  GLuint programs[FG_SOURCE_STAGES];
  GLuint pipeline = fg_sources_programs(context, of_dispatch, programs);
  GLuint program = programs[of_dispatch ? FG_SOURCE_COMPUTE : FG_SOURCE_VERTEX];
  if (!pipeline && !program) return 0;
  fg_objects_lock(&context->objects);
  fg_sources *sources = pipeline ? NULL : fg_sources_of(context, program);
  if (sources && !sources->is_sent) send(context, programs, sources->number);
  if (sources) sources->is_sent = true;
  uint32_t number = sources ? sources->number : send_combination(context, programs);
  fg_objects_unlock(&context->objects);
  return number;
}
