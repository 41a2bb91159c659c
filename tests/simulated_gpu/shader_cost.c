#include "shader_cost.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_STEPS = 16 }; // to start a thread and store its result

// `loop` is the text from a "for" on. Takes the word after the "<" or "<=" of its condition.
static void add_loop(shader_cost *cost, const char *source, const char *loop) {
  char bound[SHADER_NAME_SIZE], definition[SHADER_NAME_SIZE + 16];
  if (sscanf(loop, "for (%*[^;];%*[^<;]%*[<= ]%63[A-Za-z0-9_]", bound) != 1) return;
  snprintf(definition, sizeof definition, "#define %s ", bound);
  const char *macro = strstr(source, definition);
  if (macro)
    cost->loops += (int)strtol(macro + strlen(definition), NULL, 10);
  else if (isdigit((unsigned char)bound[0]))
    cost->loops += (int)strtol(bound, NULL, 10);
  else
    memcpy(cost->loops_uniform, bound, sizeof bound);
}

shader_cost shader_cost_of(const char *source) {
  shader_cost cost = {.steps = LEAST_STEPS};
  for (const char *at = source; *at; at++) {
    if (*at == ';') cost.steps++;
    if (strncmp(at, "for", 3) == 0) add_loop(&cost, source, at);
  }
  return cost;
}
