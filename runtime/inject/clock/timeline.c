#include "inject/clock/timeline.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "inject/clock/callers.h"
#include "inject/clock/clock.h"

enum {
  // After so many readings within a frame a thread is taken to spin, and each further one adds to
  // its time. That goes by count, so that it repeats.
  FREE_READINGS = 4096,
  SPIN_NS = 1000,
  // The patience with a thread that has run out of it before.
  SHORT_PATIENCE_NS = 100000000,
};

static _Atomic int64_t step, patience;
static _Atomic int64_t frames;
static _Atomic int64_t frame_began; // by the time of the thread that ends the frames

static _Thread_local struct thread_time {
  int64_t frame, frame_began, now;
  int64_t readings; // in this frame
  bool was_read;
  int64_t deadline, waited; // the earliest that it has waited for in vain, and for how long
  int64_t still_since;      // the real time of the first reading of `now`, or 0
  int64_t followed_until;   // the real time of the last reading, once patience has run out
  bool has_stalled;
} self;

static bool is_named(const char *names) {
  char path[PATH_MAX + 2];
  ssize_t length = readlink("/proc/self/exe", path, PATH_MAX);
  if (length <= 0) return false;
  path[length] = 0;
  const char *name = strrchr(path, '/');
  memcpy(path + length, "/", 2);
  return name && strstr(names, name);
}

// Other libraries' constructors may read the clock before ours would run.
bool fg_timeline_is_on(void) {
  static atomic_bool is_known;
  if (!is_known && environ) {
    int error = errno;
    char *setting = getenv("FRAMEGATE_CLOCK"), *names = getenv("FRAMEGATE_CLOCK_FOR");
    if (setting && names && is_named(names)) {
      step = strtoll(setting, &setting, 10);
      patience = strtoll(setting, NULL, 10);
    }
    is_known = true;
    errno = error;
  }
  return step > 0;
}

int64_t fg_real_time(clockid_t clock) {
  struct timespec now = {0};
  FG_LIBC(clock_gettime)(clock, &now);
  return fg_nanoseconds(now);
}

static int64_t later(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static void move_to(int64_t time) {
  if (time <= self.now) return;
  self.now = time;
  self.deadline = self.still_since = self.followed_until = 0;
}

int64_t fg_timeline_frame(void) {
  return frames;
}

int64_t fg_timeline_now(void) {
  int64_t frame = frames;
  if (frame == self.frame) return self.now;
  move_to(later(self.frame_began + (frame - self.frame) * step, frame_began));
  self.frame = frame;
  self.frame_began = self.now;
  self.readings = self.still_since = self.followed_until = 0;
  return self.now;
}

// The last resort, for a thread that waits in a way that no hook sees.
static void follow_real_time_if_stalled(void) {
  int64_t real = fg_real_time(CLOCK_MONOTONIC);
  if (!self.still_since) self.still_since = real;
  if (real - self.still_since < (self.has_stalled ? SHORT_PATIENCE_NS : patience)) return;
  if (self.followed_until) {
    self.now += real - self.followed_until;
    self.has_stalled = true;
  }
  self.followed_until = real;
}

int64_t fg_timeline_read(void) {
  fg_timeline_now();
  self.was_read = true;
  if (++self.readings > FREE_READINGS) self.now += SPIN_NS;
  follow_real_time_if_stalled();
  return self.now;
}

void fg_timeline_reach(int64_t time) {
  // In this order, since the wait belongs to the frame in which it began.
  move_to(time);
  fg_timeline_now();
}

int64_t fg_timeline_readings(void) {
  return self.readings;
}

bool fg_timeline_was_read(void) {
  bool was_read = self.was_read;
  self.was_read = false;
  return was_read;
}

// A thread that is woken again and again would never see its timer run out.
void fg_timeline_waited(int64_t deadline, int64_t real_time) {
  if (deadline <= fg_timeline_now()) return;
  if (!self.deadline || deadline < self.deadline) {
    self.deadline = deadline;
    self.waited = 0;
  } else if (self.waited >= self.deadline - self.now) {
    move_to(self.deadline);
  }
  self.waited += real_time;
}

const char *framegate_clock_end_frame(void) {
  static atomic_bool has_warned;
  const char *warning = NULL;
  if (fg_timeline_is_on()) {
    fg_timeline_now();
    frame_began = later(self.frame_began + step, self.now);
    frames++;
    if (self.has_stalled)
      warning = "the program waited for the fixed clock in a way that is not seen, so the clock "
                "had to follow the real one; its frames may differ from run to run";
  } else {
    warning = "a process that did not draw when the program was first started draws on the real "
              "clock; its frames may differ from run to run";
  }
  // The first frame is loading, and has no stream to warn in yet.
  static atomic_bool has_loaded;
  if (!atomic_exchange(&has_loaded, true)) return NULL;
  return warning && !atomic_exchange(&has_warned, true) ? warning : NULL;
}

typedef struct thread_start {
  void *(*function)(void *);
  void *argument;
  int64_t frame, frame_began, now;
} thread_start;

static void *start_thread(void *data) {
  thread_start start = *(thread_start *)data;
  free(data);
  self.frame = start.frame;
  self.frame_began = start.frame_began;
  self.now = start.now;
  return start.function(start.argument);
}

// A thread must not begin before the time at which it was made.
FG_CLOCK_HOOK int pthread_create(pthread_t *restrict thread, const pthread_attr_t *restrict options,
                                 void *(*function)(void *), void *restrict argument) {
  __typeof__(pthread_create) *real = FG_LIBC(pthread_create);
  if (!FG_IS_FIXED()) return real(thread, options, function, argument);
  thread_start *start = malloc(sizeof *start);
  if (!start) return EAGAIN;
  int64_t now = fg_timeline_now();
  *start = (thread_start){function, argument, self.frame, self.frame_began, now};
  int error = real(thread, options, start_thread, start);
  if (error) free(start);
  return error;
}
