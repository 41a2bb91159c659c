#include "inject/vulkan/alterations.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inject/id_map.h"
#include "inject/reporting.h"
#include "inject/sections.h"
#include "inject/settings.h"
#include "inject/vulkan/commands.h"
#include "inject/vulkan/variants.h"
#include "profiler/merged_names.h"

// The data of an FG_VK_ALTERATION event, which holds for the draws up to the next.
typedef struct alteration {
  uint64_t context;       // a hash of what the buffer itself shows of the draws' section
  uint64_t exact_context; // and of which buffer it is
  uint32_t shader, calls, kinds, changed;
  const char *problem;
} alteration;

// An answer is its kinds and these bits.
enum { GUESSED = 1 << 16, SEEN = 1 << 17, VARIES = 1 << 18, KINDS = GUESSED - 1 };
enum { MOST_ANSWERS = 1 << 18 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fg_id_map answers; // by context

static uint32_t answer_for(uint64_t context) {
  return (uint32_t)(uintptr_t)fg_id_map_get(&answers, context);
}

static void keep_nothing(void *answer) {
  (void)answer;
}

static void set_answer(uint64_t context, uint32_t answer) {
  if (answer_for(context) == answer) return;
  // Labels or pools that are new in each frame would fill the memory.
  if (answers.count >= MOST_ANSWERS) fg_id_map_free(&answers, keep_nothing);
  fg_id_map_remove(&answers, context);
  fg_id_map_add(&answers, context, (void *)(uintptr_t)answer); // NOLINT(performance-no-int-to-ptr)
}

// Threads record in any order, but each has its own pool.
void fg_vk_begin_alterations(fg_vk_commands *commands) {
  fg_vk_object *pool =
      fg_vk_find_object(commands->device, VK_OBJECT_TYPE_COMMAND_POOL, (uint64_t)commands->pool);
  if (!pool) return;
  int64_t frame = fg_open_frame;
  if (pool->begun.frame != frame) pool->begun = (fg_vk_buffers_begun){.frame = frame};
  const uint64_t identity[] = {(uint64_t)commands->pool, pool->begun.count++};
  commands->diagnosis.identity = fg_hash(FG_HASH_START, identity, sizeof identity);
}

void fg_vk_follow_mark(fg_vk_commands *commands) {
  fg_vk_diagnosis *self = &commands->diagnosis;
  const fg_vk_log *log = &commands->log;
  if (log->is_incomplete) return;
  const fg_vk_event *event = &log->events.items[log->events.count - 1];
  self->is_decided = false;
  if (event->kind == FG_VK_PUSH) {
    if (self->depth < FG_MAX_SECTION_DEPTH) self->open_labels[self->depth] = event->data;
    self->depth++;
  } else if (event->kind == FG_VK_POP && self->depth > 0) {
    self->depth--;
  } else if (event->kind == FG_VK_POP) {
    self->outer_pops++;
  } else if (event->kind == FG_VK_BEGIN_PASS) {
    struct fg_pass_target target;
    memcpy(&target, log->data.items + event->data, sizeof target);
    self->pass_size = (VkExtent2D){target.width, target.height};
    self->passes++;
  }
}

static bool has_passes(void) {
  return fg_vk_naming_counts(FG_VK_BY_PASSES, fg_vk_naming_in_use);
}

static uint64_t hash_context(const fg_vk_commands *commands, uint32_t shader) {
  const fg_vk_diagnosis *self = &commands->diagnosis;
  uint32_t numbers[] = {shader, self->outer_pops, has_passes() ? self->passes : 0,
                        self->pass_size.width, self->pass_size.height};
  uint64_t hash = fg_hash(FG_HASH_START, numbers, sizeof numbers);
  for (unsigned i = 0; i < self->depth && i < FG_MAX_SECTION_DEPTH; i++) {
    const char *name = commands->log.data.items + self->open_labels[i];
    size_t length = strlen(name);
    name = fg_merged_name(fg_settings_get()->merged_names, name, &length);
    hash = fg_hash(fg_hash(hash, name, length), "", 1);
  }
  return hash;
}

// As if the buffer were the only one of its frame.
static uint32_t guess_kinds(const fg_vk_commands *commands, uint32_t shader) {
  const fg_vk_diagnosis *self = &commands->diagnosis;
  fg_paths paths;
  if (!fg_paths_init(&paths)) return 0;
  fg_section_stack stack = {.paths = &paths};
  for (unsigned i = 0; i < self->depth && i < FG_MAX_SECTION_DEPTH; i++)
    fg_sections_push(&stack, commands->log.data.items + self->open_labels[i], SIZE_MAX);
  char pass[32];
  snprintf(pass, sizeof pass, "pass %u", self->passes);
  if (has_passes() && self->passes > 0) fg_sections_push(&stack, pass, SIZE_MAX);
  char *section = fg_sections_spell(&paths, stack.top, NULL);
  uint32_t kinds = fg_experiments_at(
      &(fg_draw_place){section, self->pass_size.width, self->pass_size.height, shader});
  free(section);
  fg_paths_free(&paths);
  return kinds;
}

static alteration decide(const fg_vk_commands *commands, uint32_t shader) {
  alteration made = {.context = hash_context(commands, shader), .shader = shader};
  made.exact_context = fg_hash(made.context, &commands->diagnosis.identity, sizeof(uint64_t));
  pthread_mutex_lock(&lock);
  uint32_t answer = answer_for(made.context);
  if (answer & VARIES && answer_for(made.exact_context)) answer = answer_for(made.exact_context);
  if (!answer) {
    answer = guess_kinds(commands, shader) | GUESSED;
    set_answer(made.context, answer);
  }
  pthread_mutex_unlock(&lock);
  made.kinds = answer & KINDS;
  return made;
}

static void remember(const alteration *made, uint32_t kinds) {
  pthread_mutex_lock(&lock);
  uint32_t before = answer_for(made->context);
  bool varies = before & VARIES || (before & SEEN && (before & KINDS) != kinds);
  set_answer(made->context, kinds | SEEN | (varies ? VARIES : 0));
  set_answer(made->exact_context, kinds | SEEN);
  pthread_mutex_unlock(&lock);
}

static void set_scissors(fg_vk_commands *commands, fg_vk_scissor_state state, bool are_small) {
  fg_vk_diagnosis *self = &commands->diagnosis;
  const fg_vk_calls *vk = &commands->device->next;
  if (state == FG_VK_STATIC_SCISSORS || self->scissor_count == 0) return;
  if (!are_small && !self->has_small_scissors) return;
  VkRect2D scissors[FG_VK_MAX_SCISSORS];
  for (uint32_t i = 0; i < self->scissor_count; i++)
    scissors[i] = are_small ? fg_vk_one_pixel(self->scissors[i]) : self->scissors[i];
  if (state == FG_VK_DYNAMIC_SCISSORS)
    vk->vkCmdSetScissor(commands->handle, 0, self->scissor_count, scissors);
  else if (vk->vkCmdSetScissorWithCount)
    vk->vkCmdSetScissorWithCount(commands->handle, self->scissor_count, scissors);
  else
    vk->vkCmdSetScissorWithCountEXT(commands->handle, self->scissor_count, scissors);
  self->has_small_scissors = are_small;
}

void fg_vk_note_scissors(fg_vk_commands *commands, uint32_t first, uint32_t count,
                         const VkRect2D *scissors, bool sets_count) {
  fg_vk_diagnosis *self = &commands->diagnosis;
  if (sets_count) self->scissor_count = 0;
  for (uint32_t at = first; at < first + count && at < FG_VK_MAX_SCISSORS; at++) {
    self->scissors[at] = scissors[at - first];
    if (at >= self->scissor_count) self->scissor_count = at + 1;
  }
  self->is_decided = false;
}

// A draw that cannot have all its kinds is left as it is.
static void set_state(fg_vk_commands *commands, alteration *made) {
  fg_vk_diagnosis *self = &commands->diagnosis;
  const fg_vk_object *pipeline = self->pipelines[FG_VK_DRAW];
  fg_vk_variant variant = fg_vk_variant_of(pipeline, made->kinds);
  made->problem = made->kinds ? variant.problem : NULL;
  if (!pipeline || !pipeline->variants) return;
  const fg_vk_variants *all = pipeline->variants;
  bool shrinks = made->kinds & FG_EXPERIMENT_ONE_PIXEL && all->scissors != FG_VK_STATIC_SCISSORS;
  if (shrinks && self->scissor_count == 0)
    made->problem = "a secondary command buffer inherits its scissors";
  VkPipeline wanted = made->problem ? all->original : variant.handle;
  if (wanted != self->bound)
    commands->device->next.vkCmdBindPipeline(commands->handle, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                             wanted);
  self->bound = wanted;
  set_scissors(commands, all->scissors, shrinks && !made->problem);
  if (!made->problem) made->changed = variant.changed | (shrinks ? FG_EXPERIMENT_ONE_PIXEL : 0);
}

static void begin_alteration(fg_vk_commands *commands, fg_vk_draw_form form) {
  fg_vk_diagnosis *self = &commands->diagnosis;
  bool is_dispatch = fg_vk_is_dispatch(form);
  alteration made = decide(commands, commands->shaders[is_dispatch ? FG_VK_DISPATCH : FG_VK_DRAW]);
  if (made.kinds & FG_EXPERIMENT_SKIP)
    made.changed = FG_EXPERIMENT_SKIP;
  else if (!is_dispatch)
    set_state(commands, &made);
  self->alteration = commands->log.data.count;
  fg_vk_log_add(&commands->log, (fg_vk_event){.kind = FG_VK_ALTERATION}, &made, sizeof made);
  self->kinds = made.kinds;
  self->decided_form = form;
  self->is_decided = true;
}

bool fg_vk_alter_draw(fg_vk_commands *commands, fg_vk_draw_form form) {
  fg_vk_diagnosis *self = &commands->diagnosis;
  if (!self->is_decided || form != self->decided_form) begin_alteration(commands, form);
  if (!commands->log.is_incomplete) {
    char *logged = commands->log.data.items + self->alteration + offsetof(alteration, calls);
    uint32_t calls;
    memcpy(&calls, logged, sizeof calls);
    calls++;
    memcpy(logged, &calls, sizeof calls);
  }
  return !(self->kinds & FG_EXPERIMENT_SKIP);
}

fg_experiment_outcome fg_vk_check_alteration(const char *data, fg_draw_place place) {
  alteration made;
  memcpy(&made, data, sizeof made);
  place.shader = made.shader;
  uint32_t wanted = fg_experiments_at(&place);
  remember(&made, wanted);
  if (wanted & ~made.kinds)
    made.problem = "their command buffer was recorded before a submit showed their section";
  return (fg_experiment_outcome){place.section, made.calls, wanted, made.changed, made.problem};
}
