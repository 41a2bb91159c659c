// One list of commands on its way to a backend, and the loop over it that all backends share.
#pragma once

#include "base/stopwatch.h"
#include "gfx/commands.h"
#include "profiler/record.h"

// Told of each section's start and end. `after_work` is whether any command ran since the last one.
typedef struct fg_section_listener {
  void *self;
  void (*enter)(void *self, uint32_t path, bool after_work);
  void (*leave)(void *self, bool after_work);
} fg_section_listener;

typedef struct fg_replay {
  const uint64_t *words; // the commands
  size_t word_count;
  const fg_section_listener *listener; // or NULL
  // Add pipeline statistics to `counters` before each call of the listener, and at the end.
  // It needs a listener.
  bool count_shader_runs;
  uint64_t *counters;  // the meter's running totals
  double script_scale; // nanoseconds in a count of a section command's `script`
  void *readback;      // room for the largest FG_COMMAND_READBACK
  fg_error *error;     // for a command that fails. The rest still run
} fg_replay;

// Of a command that is an fg_resource_command.
static inline fg_resource *fg_command_resource(const fg_command *command) {
  return ((const fg_resource_command *)command)->resource;
}

static inline const void *fg_command_data(const fg_data_command *command) {
  return command->borrowed ? command->borrowed : command->copied;
}

// FG_UNKNOWN_MARK where the GPU decides how many there are.
static inline uint64_t fg_draw_triangles(const fg_draw_command *draw) {
  if (draw->indirect.buffer || draw->shader->tessellates || draw->shader->has_geometry)
    return FG_UNKNOWN_MARK;
  uint64_t each = 0;
  if (draw->primitive == FG_TRIANGLES)
    each = draw->count / 3;
  else if (draw->primitive == FG_TRIANGLE_STRIP && draw->count > 2)
    each = draw->count - 2;
  return each * draw->instances;
}

// The counts that are the same on every API. An indirect call is one, however many draws it holds.
static inline void fg_replay_count(uint64_t *counters, const fg_command *command) {
  if (command->kind == FG_COMMAND_DRAW) {
    counters[FG_COUNTER_DRAW_CALLS]++;
    counters[FG_COUNTER_TRIANGLES] += fg_draw_triangles((const fg_draw_command *)command);
  } else if (command->kind == FG_COMMAND_DISPATCH) {
    counters[FG_COUNTER_DISPATCHES]++;
  } else if (command->kind == FG_COMMAND_CREATE || command->kind == FG_COMMAND_UPDATE) {
    counters[FG_COUNTER_UPLOAD_BYTES] += ((const fg_data_command *)command)->size;
  }
}

// Gives sections to the listener, and every other command to `execute`. Returns whether any command
// came after the last section's boundary. It is inline so that the compiler can inline `execute`
// too.
__attribute__((always_inline)) static inline bool
fg_replay_each(const fg_replay *replay, void (*execute)(void *self, const fg_command *command),
               void *self) {
  const fg_section_listener *listener = replay->listener;
  uint64_t *counters = replay->counters;
  bool after_work = false;
  const uint64_t *words = replay->words;
  for (size_t word = 0, end = replay->word_count; word < end;) {
    const fg_command *command = (const fg_command *)&words[word];
    word += command->size / sizeof(uint64_t);
    if (command->kind != FG_COMMAND_ENTER && command->kind != FG_COMMAND_LEAVE) {
      fg_replay_count(counters, command);
      execute(self, command);
      after_work = true;
    } else if (listener) {
      const fg_section_command *section = (const fg_section_command *)command;
      counters[FG_COUNTER_SCRIPT] = fg_stopwatch_nanoseconds(section->script, replay->script_scale);
      if (command->kind == FG_COMMAND_ENTER)
        listener->enter(listener->self, section->path, after_work);
      else
        listener->leave(listener->self, after_work);
      after_work = false;
    }
  }
  return after_work;
}
