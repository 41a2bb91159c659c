#include "inject/experiments.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inject/descriptions.h"
#include "inject/reporting.h"

static fg_experiments experiments;

// Moves `text` past the rule. False if there is none.
static bool read_rule(char **text, fg_experiment_rule *rule) {
  rule->kinds = (uint32_t)strtoul(*text, text, 10);
  rule->width = (uint32_t)strtoul(*text, text, 10);
  rule->height = (uint32_t)strtoul(*text, text, 10);
  rule->shader_count = strtoul(*text, text, 10);
  if (strnlen(*text, rule->shader_count) < rule->shader_count) return false;
  rule->shaders = calloc(rule->shader_count + 1, sizeof *rule->shaders);
  for (size_t i = 0; rule->shaders && i < rule->shader_count; i++)
    rule->shaders[i] = strtoull(*text, text, 16);
  size_t length = strtoul(*text, text, 10);
  if (!rule->shaders || **text != ':' || strnlen(*text + 1, length) < length) return false;
  rule->section = strndup(*text + 1, length);
  *text += 1 + length;
  return rule->section != NULL;
}

// A rule that is lost here leaves draws unaltered, which the runner hears of.
static void read_rules(void) {
  static FG_ARRAY(fg_experiment_rule) rules;
  char *text = getenv("FRAMEGATE_EXPERIMENTS");
  while (text && *text) {
    fg_experiment_rule rule = {0};
    if (!read_rule(&text, &rule) || !FG_PUSH(rules, rule)) {
      free(rule.shaders);
      free((void *)rule.section);
      break;
    }
    experiments = (fg_experiments){rules.items, rules.count, experiments.kinds | rule.kinds};
  }
}

const fg_experiments *fg_experiments_get(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_rules);
  return &experiments;
}

static bool has_shader(const fg_experiment_rule *rule, uint64_t hash) {
  for (size_t i = 0; i < rule->shader_count; i++)
    if (rule->shaders[i] == hash) return true;
  return false;
}

// 0 if the rule does not apply. A longer path counts most, then the size, then the shader.
static size_t fit(const fg_experiment_rule *rule, const fg_draw_place *place, uint64_t shader) {
  bool same_size = rule->width == place->width && rule->height == place->height;
  size_t length = strlen(rule->section), likeness = 2 * same_size + has_shader(rule, shader);
  if (!place->section && strcmp(rule->section, "frame") == 0) return 1;
  if (!place->section) return same_size && has_shader(rule, shader) ? 2 + (rule->kinds != 0) : 0;
  if (strncmp(rule->section, place->section, length) != 0) return 0;
  return place->section[length] == 0 || place->section[length] == '/' ? 4 * length + likeness : 0;
}

uint32_t fg_experiments_at(const fg_draw_place *place) {
  const fg_experiments *all = fg_experiments_get();
  uint64_t shader = fg_described_shader_hash(place->shader);
  size_t best = 0;
  uint32_t kinds = 0;
  for (const fg_experiment_rule *rule = all->rules; rule < all->rules + all->count; rule++) {
    size_t score = fit(rule, place, shader);
    if (score <= best) continue;
    best = score;
    kinds = rule->kinds;
  }
  return kinds;
}

void fg_experiments_report(uint32_t frame, const fg_experiment_outcome *outcome) {
  char numbers[48];
  snprintf(numbers, sizeof numbers, "%u %u %u", (unsigned)outcome->calls, (unsigned)outcome->kinds,
           (unsigned)outcome->changed);
  const fg_stream_field fields[] = {
      {"section", outcome->section}, {"numbers", numbers}, {"problem", outcome->problem}};
  fg_report_fields(FG_STREAM_EXPERIMENT, frame, fields, FG_COUNT(fields));
}
