// Which experiments apply to a draw. It knows no graphics API, and any thread may call it.
//
// Only the runner knows a pass by the name that the user gave. So it first runs the program
// unaltered, and then starts it again with rules in the program's own terms, which hold from the
// first call on. The program says in each frame what it did to each section, and the runner checks
// that against that frame's names (measure/program/experiments.lua). So a wrong guess is found out.
//
// FRAMEGATE_EXPERIMENTS has the rules in a row, each as "KINDS WIDTH HEIGHT COUNT HASH...
// LENGTH:PATH" with hashes in hexadecimal.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// measure/program/experiments.lua has the same bits.
enum {
  FG_EXPERIMENT_SKIP = 1,
  FG_EXPERIMENT_ONE_PIXEL = 2,
  FG_EXPERIMENT_FLAT_SHADER = 4,
  FG_EXPERIMENT_TINY_TEXTURES = 8,
  FG_EXPERIMENT_NO_BLEND = 16,
  FG_EXPERIMENT_OVERDRAW = 32, // changes nothing but in a frame with FG_EXTRA_OVERDRAW
};

// It covers the sections inside its own, unless they have rules too. A pass's number can mean
// another pass in the next frame, so one section may have several, and some with no kinds.
typedef struct fg_experiment_rule {
  uint32_t kinds;
  const char *section;    // as from fg_sections_spell
  uint32_t width, height; // of a pass's target, or 0
  uint64_t *shaders;      // the hashes of a pass's shaders
  size_t shader_count;
} fg_experiment_rule;

typedef struct fg_experiments {
  fg_experiment_rule *rules;
  size_t count;
  uint32_t kinds; // of them all: 0 in a run without experiments
} fg_experiments;

const fg_experiments *fg_experiments_get(void);

// Where a draw is, as far as that is known when it is made.
typedef struct fg_draw_place {
  const char *section;    // NULL if not known: a pass is then found by the other two
  uint32_t width, height; // of its pass's target; 0 if not known
  uint32_t shader;        // its description's number, or 0
} fg_draw_place;

// The kinds of the rule that fits best. It goes through all the rules, so keep the answer.
uint32_t fg_experiments_at(const fg_draw_place *place);

// What was done to some of a section's draws and dispatches.
typedef struct fg_experiment_outcome {
  const char *section;
  uint32_t calls;
  uint32_t kinds;      // that the rules gave them, which may be none
  uint32_t changed;    // those of the kinds that changed them
  const char *problem; // why the others could not. NULL if they had nothing to change
} fg_experiment_outcome;

// While there are experiments, each frame's draws and dispatches must all be in some outcome,
// before the frame's last part is reported.
void fg_experiments_report(uint32_t frame, const fg_experiment_outcome *outcome);
