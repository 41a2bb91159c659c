// Work for the example to time, sized to the device: a draw that takes milliseconds on a software
// renderer is too short to measure on a GPU.
#pragma once

#include <time.h>

#include "gl_setup.h"

static inline void draw_layers(int times, int layers) {
  for (int i = 0; i < times; i++)
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, layers);
}

static inline double now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

// The best of a few tries, since a driver compiles at the first draw.
static inline double time_layers(int layers) {
  double best = 0;
  for (int i = 0; i < 5; i++) {
    double began = now_ms();
    draw_layers(1, layers);
    glFinish();
    double took = now_ms() - began;
    if (i == 0 || took < best) best = took;
  }
  return best;
}

// How many layers make a draw take half a millisecond or more.
static inline int layers_for_this_device(void) {
  int layers = 1;
  for (; layers < 1 << 16; layers *= 2) {
    double took = time_layers(layers);
    if (took >= 0.5 || took == 0) break; // by a fixed clock, nothing takes any time
  }
  return layers;
}
