// The hooks for calls that sleep, or wait with a time limit.
#include <errno.h>
#include <linux/futex.h>
#include <mqueue.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

#include "base/clock.h"
#include "inject/clock/callers.h"
#include "inject/clock/polling.h"
#include "inject/clock/readings.h"
#include "inject/clock/timeline.h"
#include "inject/clock/waits.h"

typedef const struct timespec *limit;

// `length` is how long it waits at most, and `ran_out` says of its `result` that it did. A call
// that `only_sleeps` may be left out, and then gives 0.
#define TIMED(type, name, parameters, arguments, length, ran_out, is_for_events, only_sleeps) \
  FG_CLOCK_HOOK type name parameters;                                                         \
  type name parameters {                                                                      \
    bool is_fixed = FG_IS_FIXED();                                                            \
    if (is_for_events && is_fixed) fg_wait_let_events_arrive();                               \
    fg_wait wait = fg_wait_for(is_fixed, length);                                             \
    fg_pause pause = fg_pause_begin(is_fixed && (only_sleeps), length);                       \
    type result = pause.is_left_out ? 0 : FG_LIBC(name) arguments;                            \
    fg_pause_end(&pause);                                                                     \
    fg_wait_end(&wait, ran_out);                                                              \
    return result;                                                                            \
  }
#define RELATIVE(...) TIMED(__VA_ARGS__, false, false)
#define SLEEP(...) TIMED(__VA_ARGS__, result == 0, false, true)
#define FOR_EVENTS(...) TIMED(__VA_ARGS__, result == 0, true, false)
// With no descriptors to watch, these are sleeps.
#define FOR_DESCRIPTORS(...) TIMED(__VA_ARGS__, result == 0, true, count == 0)

// The same for a call with the parameter `until`.
#define ABSOLUTE(type, name, parameters, arguments, ran_out) \
  FG_CLOCK_HOOK type name parameters;                        \
  type name parameters {                                     \
    fg_wait wait;                                            \
    until = fg_wait_until(&wait, FG_IS_FIXED(), until);      \
    type result = FG_LIBC(name) arguments;                   \
    fg_wait_end(&wait, ran_out);                             \
    return result;                                           \
  }

#define SPAN(seconds, nanoseconds) (&(struct timespec){seconds, nanoseconds})
#define MILLISECONDS(count) SPAN((count) / 1000, (count) % 1000 * 1000000L)
#define TIMED_OUT (result == -1 && errno == ETIMEDOUT)

// clang-format off
SLEEP(int, sched_yield, (void), (), SPAN(0, 0))
SLEEP(unsigned, sleep, (unsigned seconds), (seconds), SPAN(seconds, 0))
SLEEP(int, usleep, (useconds_t us), (us), SPAN(us / 1000000, us % 1000000 * 1000L))
SLEEP(int, nanosleep, (limit length, struct timespec *left), (length, left),
      left && left->tv_nsec == FG_REAL_CLOCK_MARK ? NULL : length)
SLEEP(int, thrd_sleep, (limit length, struct timespec *left), (length, left), length)
FOR_EVENTS(int, poll, (struct pollfd *fds, nfds_t count, int ms), (fds, count, ms),
           MILLISECONDS(ms))
FOR_DESCRIPTORS(int, ppoll, (struct pollfd *fds, nfds_t count, limit length, const sigset_t *mask),
                (fds, count, length, mask), length)
// NOLINTBEGIN(bugprone-reserved-identifier): what _FORTIFY_SOURCE makes of those two
FOR_EVENTS(int, __poll_chk, (struct pollfd *fds, nfds_t count, int ms, size_t size),
           (fds, count, ms, size), MILLISECONDS(ms))
FOR_EVENTS(int, __ppoll_chk, (struct pollfd *fds, nfds_t count, limit length, const sigset_t *mask, size_t size),
           (fds, count, length, mask, size), length)
// NOLINTEND(bugprone-reserved-identifier)
FOR_DESCRIPTORS(int, select, (int count, fd_set *in, fd_set *out, fd_set *other, struct timeval *length),
                (count, in, out, other, length),
           length ? SPAN(length->tv_sec + length->tv_usec / 1000000, length->tv_usec % 1000000 * 1000) : NULL)
FOR_DESCRIPTORS(int, pselect, (int count, fd_set *in, fd_set *out, fd_set *other, limit length, const sigset_t *mask),
                (count, in, out, other, length, mask), length)
FOR_EVENTS(int, epoll_wait, (int fd, struct epoll_event *events, int most, int ms),
           (fd, events, most, ms), MILLISECONDS(ms))
FOR_EVENTS(int, epoll_pwait, (int fd, struct epoll_event *events, int most, int ms, const sigset_t *mask),
           (fd, events, most, ms, mask), MILLISECONDS(ms))
FOR_EVENTS(int, epoll_pwait2, (int fd, struct epoll_event *events, int most, limit length, const sigset_t *mask),
           (fd, events, most, length, mask), length)
RELATIVE(int, sigtimedwait, (const sigset_t *set, siginfo_t *info, limit length), (set, info, length),
         length, result == -1 && errno == EAGAIN)

ABSOLUTE(int, pthread_cond_timedwait, (pthread_cond_t *condition, pthread_mutex_t *mutex, limit until),
         (condition, mutex, until), result == ETIMEDOUT)
ABSOLUTE(int, pthread_cond_clockwait, (pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock, limit until),
         (condition, mutex, clock, until), result == ETIMEDOUT)
ABSOLUTE(int, pthread_mutex_timedlock, (pthread_mutex_t *mutex, limit until), (mutex, until), result == ETIMEDOUT)
ABSOLUTE(int, pthread_mutex_clocklock, (pthread_mutex_t *mutex, clockid_t clock, limit until),
         (mutex, clock, until), result == ETIMEDOUT)
ABSOLUTE(int, pthread_rwlock_timedrdlock, (pthread_rwlock_t *lock, limit until), (lock, until), result == ETIMEDOUT)
ABSOLUTE(int, pthread_rwlock_timedwrlock, (pthread_rwlock_t *lock, limit until), (lock, until), result == ETIMEDOUT)
ABSOLUTE(int, pthread_rwlock_clockrdlock, (pthread_rwlock_t *lock, clockid_t clock, limit until),
         (lock, clock, until), result == ETIMEDOUT)
ABSOLUTE(int, pthread_rwlock_clockwrlock, (pthread_rwlock_t *lock, clockid_t clock, limit until),
         (lock, clock, until), result == ETIMEDOUT)
ABSOLUTE(int, pthread_timedjoin_np, (pthread_t thread, void **value, limit until),
         (thread, value, until), result == ETIMEDOUT)
ABSOLUTE(int, pthread_clockjoin_np, (pthread_t thread, void **value, clockid_t clock, limit until),
         (thread, value, clock, until), result == ETIMEDOUT)
ABSOLUTE(int, sem_timedwait, (sem_t *semaphore, limit until), (semaphore, until), TIMED_OUT)
ABSOLUTE(int, sem_clockwait, (sem_t *semaphore, clockid_t clock, limit until), (semaphore, clock, until), TIMED_OUT)
ABSOLUTE(int, cnd_timedwait, (cnd_t *condition, mtx_t *mutex, limit until),
         (condition, mutex, until), result == thrd_timedout)
ABSOLUTE(int, mtx_timedlock, (mtx_t *mutex, limit until), (mutex, until), result == thrd_timedout)
ABSOLUTE(int, mq_timedsend, (mqd_t queue, const char *text, size_t size, unsigned priority, limit until),
         (queue, text, size, priority, until), TIMED_OUT)
ABSOLUTE(ssize_t, mq_timedreceive, (mqd_t queue, char *text, size_t size, unsigned *priority, limit until),
         (queue, text, size, priority, until), TIMED_OUT)
// clang-format on

FG_CLOCK_HOOK int clock_nanosleep(clockid_t clock, int flags, limit time, struct timespec *left) {
  fg_wait wait;
  fg_pause pause = fg_pause_begin(FG_IS_FIXED() && !(flags & TIMER_ABSTIME), time);
  if (flags & TIMER_ABSTIME)
    time = fg_wait_until_on(&wait, FG_IS_FIXED(), clock, time);
  else
    wait = fg_wait_for(FG_IS_FIXED(), time);
  int error = pause.is_left_out ? 0 : FG_LIBC(clock_nanosleep)(clock, flags, time, left);
  fg_pause_end(&pause);
  fg_wait_end(&wait, error == 0);
  return error;
}

FG_CLOCK_HOOK void thrd_yield(void) {
  fg_pause pause = fg_pause_begin(FG_IS_FIXED(), SPAN(0, 0));
  if (!pause.is_left_out) FG_LIBC(thrd_yield)();
  fg_pause_end(&pause);
}

typedef union argument {
  long number;
  limit limit;
  struct timespec *time;
} argument;

static void begin_futex_wait(fg_wait *wait, int operation, argument *timeout) {
  int command = operation & FUTEX_CMD_MASK;
  if (command == FUTEX_WAIT) *wait = fg_wait_for(true, timeout->limit);
  if (command == FUTEX_WAIT_BITSET || command == FUTEX_LOCK_PI || command == FUTEX_WAIT_REQUEUE_PI)
    timeout->limit = fg_wait_until(wait, true, timeout->limit);
}

// GLib, Qt, Rust and C++'s futures wait on futexes through this. Like libc's own, it passes on six
// arguments, however many there are, and so may read a word of the caller's stack.
__attribute__((no_sanitize("address"))) FG_CLOCK_HOOK long syscall(long number, ...) {
  argument given[6];
  va_list list;
  va_start(list, number);
  for (int i = 0; i < 6; i++)
    given[i].number = va_arg(list, long);
  va_end(list);
  if (number == SYS_clock_gettime && given[1].time && FG_IS_FIXED() &&
      fg_read_fixed((clockid_t)given[0].number, given[1].time))
    return 0;
  fg_wait wait = {0};
  if (number == SYS_futex && FG_IS_FIXED())
    begin_futex_wait(&wait, (int)given[1].number, &given[3]);
  long result = FG_LIBC(syscall)(number, given[0].number, given[1].number, given[2].number,
                                 given[3].number, given[4].number, given[5].number);
  fg_wait_end(&wait, TIMED_OUT);
  return result;
}
