// A libEGL.so.1 that forwards to the real one, and spoils its timestamp queries.
//
//   TIMER_FAULT         one of FAULT_NAMES
//   TIMER_FAULT_FRAMES  "FIRST-LAST": only these frames of the marked scene, which is
//                       MARKED_WIDTH wide. Unset, every frame is hit, the timer check's too
//   TIMER_TRUTH         a file that gets "FRAME NANOSECONDS" for each stamp of the marked scene,
//                       as the driver gave it, counted from the first of its frame
#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "forwarding_egl.h"

enum { MARKED_WIDTH = 100, MAX_QUERIES = 1 << 16, NARROW_BITS = 30, GPU_DISJOINT = 0x8FBB };
static const uint64_t LATENESS_NS = 50000000, HOUR_NS = 3600000000000;

typedef enum fault_kind {
  NONE,
  ZERO_BITS,
  WRAP,
  CONSTANT,
  TOO_SLOW,
  TOO_FAST,
  DISJOINT,
  BACKWARDS,
  JUMP,
  LATE,
  NEVER,
  RESET,
  SILENT_LOSS,
  MISSES_COMPUTE,
  FAULT_COUNT,
} fault_kind;

static const char *const FAULT_NAMES[FAULT_COUNT] = {
    "none",      "zero_bits", "wrap", "constant", "too_slow", "too_fast",    "disjoint",
    "backwards", "jump",      "late", "never",    "reset",    "silent_loss", "misses_compute",
};

typedef struct query {
  fault_kind fault;
  long frame; // of the marked scene, from 1; 0 in any other
  int place;  // among its frame's stamps
  bool after_dispatch;
  uint64_t issued;
} query;

static struct {
  PFNGLVIEWPORTPROC glViewport;
  PFNGLFLUSHPROC glFlush;
  PFNGLDISPATCHCOMPUTEPROC glDispatchCompute;
  PFNGLQUERYCOUNTERPROC glQueryCounter;
  PFNGLGETQUERYIVPROC glGetQueryiv;
  PFNGLGETQUERYOBJECTUIVPROC glGetQueryObjectuiv;
  PFNGLGETQUERYOBJECTUI64VPROC glGetQueryObjectui64v;
  PFNGLGETINTEGERVPROC glGetIntegerv;
  PFNGLGETSTRINGIPROC glGetStringi;
  PFNGLGETGRAPHICSRESETSTATUSPROC glGetGraphicsResetStatus;
} real;

static fault_kind fault;
static long first_frame, last_frame = LONG_MAX;
static FILE *truth;

static query queries[MAX_QUERIES];
static long marked_frames;
static int stamps_in_frame;
static bool in_marked_scene, dispatched, disjoint, lost, reset_reported;

static uint64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
}

static query *find_query(GLuint id) {
  if (id >= MAX_QUERIES) abort();
  return &queries[id];
}

static void hook_glViewport(GLint x, GLint y, GLsizei width, GLsizei height) {
  in_marked_scene = width == MARKED_WIDTH;
  real.glViewport(x, y, width, height);
}

// A scene's frame ends in a flush, and one of the timer check in a poll for its results.
static void end_frame(void) {
  if (in_marked_scene && stamps_in_frame > 0) marked_frames++;
  stamps_in_frame = 0;
}

static void hook_glFlush(void) {
  end_frame();
  real.glFlush();
}

static void hook_glDispatchCompute(GLuint x, GLuint y, GLuint z) {
  dispatched = true;
  real.glDispatchCompute(x, y, z);
}

static void hook_glQueryCounter(GLuint id, GLenum target) {
  long frame = in_marked_scene ? marked_frames + 1 : 0;
  fault_kind hit = frame >= first_frame && frame <= last_frame ? fault : NONE;
  *find_query(id) = (query){hit, frame, stamps_in_frame++, dispatched, now()};
  dispatched = false;
  if (hit == DISJOINT) disjoint = true;
  if (hit == RESET || hit == SILENT_LOSS) lost = true;
  real.glQueryCounter(id, target);
}

static void hook_glGetQueryiv(GLenum target, GLenum name, GLint *value) {
  real.glGetQueryiv(target, name, value);
  if (target != GL_TIMESTAMP || name != GL_QUERY_COUNTER_BITS) return;
  if (fault == ZERO_BITS) *value = 0;
  if (fault == WRAP) *value = NARROW_BITS;
}

static bool withheld(const query *stamp) {
  return stamp->fault == NEVER || (stamp->fault == LATE && now() < stamp->issued + LATENESS_NS);
}

static void hook_glGetQueryObjectuiv(GLuint id, GLenum name, GLuint *value) {
  real.glGetQueryObjectuiv(id, name, value);
  if (name != GL_QUERY_RESULT_AVAILABLE) return;
  end_frame();
  if (withheld(find_query(id))) *value = GL_FALSE;
  if (lost) *value = GL_TRUE;
}

static uint64_t spoil(const query *stamp, uint64_t start, uint64_t elapsed, uint64_t in_compute) {
  if (withheld(stamp)) return 0;
  switch (stamp->fault) {
  case ZERO_BITS:
    return 0;
  case WRAP: // just after each frame's first stamp
    return (elapsed - 1) & (((uint64_t)1 << NARROW_BITS) - 1);
  case CONSTANT:
    return HOUR_NS;
  case TOO_SLOW:
  case DISJOINT: // plausible, so that only the flag gives it away
    return start + elapsed / 10;
  case TOO_FAST:
    return start + elapsed * 10;
  case BACKWARDS:
    return stamp->place == 1 ? start - 1000 : start + elapsed;
  case JUMP:
    return start + elapsed + (stamp->place > 0 ? HOUR_NS : 0);
  case MISSES_COMPUTE:
    return start + elapsed - in_compute;
  default:
    return start + elapsed;
  }
}

// Relies on a frame's stamps being read in order.
static void hook_glGetQueryObjectui64v(GLuint id, GLenum name, GLuint64 *value) {
  static uint64_t start, previous, in_compute;
  if (lost) return;
  real.glGetQueryObjectui64v(id, name, value);
  const query *stamp = find_query(id);
  if (stamp->place == 0) {
    start = previous = *value;
    in_compute = 0;
  }
  if (stamp->after_dispatch) in_compute += *value - previous;
  previous = *value;
  if (truth && stamp->frame) {
    fprintf(truth, "%ld %" PRIu64 "\n", stamp->frame, *value - start);
    fflush(truth);
  }
  *value = spoil(stamp, start, *value - start, in_compute);
}

static void hook_glGetIntegerv(GLenum name, GLint *value) {
  if (fault == DISJOINT && name == GPU_DISJOINT) {
    *value = disjoint;
    disjoint = false;
    return;
  }
  real.glGetIntegerv(name, value);
  if (fault == DISJOINT && name == GL_NUM_EXTENSIONS) ++*value;
}

static const GLubyte *hook_glGetStringi(GLenum name, GLuint index) {
  if (fault != DISJOINT || name != GL_EXTENSIONS) return real.glGetStringi(name, index);
  return index ? real.glGetStringi(name, index - 1)
               : (const GLubyte *)"GL_EXT_disjoint_timer_query";
}

// A reset is reported only while it lasts.
static GLenum hook_glGetGraphicsResetStatus(void) {
  if (fault != RESET || !lost || reset_reported) return real.glGetGraphicsResetStatus();
  reset_reported = true;
  return GL_GUILTY_CONTEXT_RESET;
}

void forwarding_set_up(void) {
  const char *name = getenv("TIMER_FAULT"), *frames = getenv("TIMER_FAULT_FRAMES");
  const char *truth_file = getenv("TIMER_TRUTH");
  if (!name) abort();
  while (strcmp(name, FAULT_NAMES[fault]) != 0)
    if (++fault == FAULT_COUNT) abort();
  if (frames) {
    char *dash;
    first_frame = strtol(frames, &dash, 10);
    last_frame = strtol(dash + 1, NULL, 10);
  }
  if (truth_file) truth = fopen(truth_file, "a");
}

#define HOOK(name) \
  { #name, &real.name, (GLADapiproc)hook_##name }

const forwarding_hook FORWARDING_HOOKS[] = {
    HOOK(glViewport),
    HOOK(glFlush),
    HOOK(glDispatchCompute),
    HOOK(glQueryCounter),
    HOOK(glGetQueryiv),
    HOOK(glGetQueryObjectuiv),
    HOOK(glGetQueryObjectui64v),
    HOOK(glGetIntegerv),
    HOOK(glGetStringi),
    HOOK(glGetGraphicsResetStatus),
    {0},
};
