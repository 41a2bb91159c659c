// The hooks for timers. They run in real time. One that runs out before the next frame has been
// waited for, so the thread's time moves to its deadline when it reads the timer or sets it anew.
#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "inject/clock/callers.h"
#include "inject/clock/timeline.h"
#include "inject/clock/waits.h"

typedef struct armed_timer {
  _Atomic int64_t deadline; // in fixed time; 0 if there is none
  _Atomic int64_t interval, frame;
} armed_timer;

enum { MOST_DESCRIPTORS = 4096 };
static armed_timer timers[MOST_DESCRIPTORS];

static armed_timer *timer_of(int fd) {
  return fd >= 0 && fd < MOST_DESCRIPTORS ? &timers[fd] : NULL;
}

static bool is_zero(struct timespec time) {
  return time.tv_sec == 0 && time.tv_nsec == 0;
}

// Makes `setting` one for the kernel.
static fg_wait translate(struct itimerspec *setting, bool is_absolute) {
  if (!is_absolute || is_zero(setting->it_value)) return fg_wait_for(true, &setting->it_value);
  fg_wait wait;
  setting->it_value = *fg_wait_until(&wait, true, &setting->it_value);
  return wait;
}

static void note_expiry(armed_timer *timer) {
  if (timer->frame == fg_timeline_frame()) fg_timeline_reach(timer->deadline);
  timer->frame = fg_timeline_frame();
  timer->deadline = timer->interval ? fg_timeline_now() + timer->interval : 0;
}

FG_CLOCK_HOOK int timerfd_settime(int fd, int flags, const struct itimerspec *setting,
                                  struct itimerspec *old) {
  __typeof__(timerfd_settime) *real = FG_LIBC(timerfd_settime);
  if (!FG_IS_FIXED()) return real(fd, flags, setting, old);
  armed_timer *timer = timer_of(fd);
  struct itimerspec left, translated = *setting;
  if (timer && timer->deadline && timerfd_gettime(fd, &left) == 0 && is_zero(left.it_value))
    note_expiry(timer);
  fg_wait wait = translate(&translated, flags & TFD_TIMER_ABSTIME);
  int result = real(fd, flags, &translated, old);
  if (result == 0 && timer) {
    timer->deadline = wait.counts ? wait.deadline : 0;
    timer->interval = fg_nanoseconds(translated.it_interval);
    timer->frame = fg_timeline_frame();
  }
  return result;
}

FG_CLOCK_HOOK ssize_t read(int fd, void *buffer, size_t size) {
  ssize_t result = FG_LIBC(read)(fd, buffer, size);
  armed_timer *timer = result == sizeof(uint64_t) ? timer_of(fd) : NULL;
  if (!timer || !timer->deadline) return result;
  int error = errno;
  struct itimerspec left;
  if (timerfd_gettime(fd, &left) == 0)
    note_expiry(timer);
  else
    timer->deadline = 0; // it was closed, and the number is another file's
  errno = error;
  return result;
}

FG_CLOCK_HOOK int timer_settime(timer_t timer, int flags, const struct itimerspec *restrict setting,
                                struct itimerspec *restrict old) {
  struct itimerspec translated = *setting;
  if (FG_IS_FIXED()) translate(&translated, flags & TIMER_ABSTIME);
  return FG_LIBC(timer_settime)(timer, flags, &translated, old);
}
