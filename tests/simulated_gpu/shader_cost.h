// What one run of a shader costs on the model, read from its GLSL: a step for each statement, and
// one for each turn of each `for` loop.
#pragma once

enum { SHADER_NAME_SIZE = 64 };

typedef struct shader_cost {
  int steps;
  int loops;                            // of the loops whose bound is a number or a macro
  char loops_uniform[SHADER_NAME_SIZE]; // any other bound, which may name a uniform; or empty
} shader_cost;

shader_cost shader_cost_of(const char *source);
