// A program that lives by the clock: `timed WAY FRAMES [MS]`. Each frame prints the microseconds
// since the start, and then waits in that way until MS of them are over, as a frame limiter does.
// The way "clocks" waits for nothing, and prints every clock. "calibrate" gives up unless
// making a context has taken time.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <SDL_timer.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

#define SECOND INT64_C(1000000000)

static const char *way;
static int ticks[2]; // a pipe, to which the background thread writes

static bool is(const char *name) {
  return strcmp(way, name) == 0;
}

static int64_t now(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * SECOND + time.tv_nsec;
}

static struct timespec span(int64_t nanoseconds) {
  return (struct timespec){nanoseconds / SECOND, nanoseconds % SECOND};
}

static void *play_audio(void *unused) {
  for (;;) {
    struct timespec until = span(now(CLOCK_MONOTONIC) + 2000000);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    if (write(ticks[1], "", 1) != 1) return unused;
  }
}

static void wait_on_condition(const struct timespec *wall, const struct timespec *monotonic) {
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
  pthread_mutex_lock(&mutex);
  if (is("cond_timedwait")) pthread_cond_timedwait(&condition, &mutex, wall);
  if (is("cond_clockwait")) pthread_cond_clockwait(&condition, &mutex, CLOCK_MONOTONIC, monotonic);
  pthread_mutex_unlock(&mutex);
}

static void wait_on_timer(struct timespec until) {
  static int timer;
  if (!timer) timer = timerfd_create(CLOCK_MONOTONIC, 0);
  timerfd_settime(timer, TFD_TIMER_ABSTIME, &(struct itimerspec){.it_value = until}, NULL);
  uint64_t count;
  if (is("timerfd") && read(timer, &count, sizeof count) < 0) exit(1);
  if (is("timerfd_unread")) poll(&(struct pollfd){timer, POLLIN, 0}, 1, -1);
}

static void wait_once(int64_t left) {
  struct timespec length = span(left), until = span(now(CLOCK_MONOTONIC) + left);
  struct timespec wall = span(now(CLOCK_REALTIME) + left);
  int ms = (int)((left + 999999) / 1000000), word = 0;
  char byte;
  if (is("nanosleep")) nanosleep(&length, NULL);
  if (is("usleep")) usleep(1000);
  if (is("usleep_0")) usleep(0);
  if (is("nanosleep_1")) nanosleep(&(struct timespec){0, 1}, NULL);
  if (is("select_1")) select(0, NULL, NULL, NULL, &(struct timeval){0, 1});
  if (is("sched_yield")) sched_yield();
  if (is("SDL_Delay")) SDL_Delay((Uint32)ms);
  if (is("clock_nanosleep")) clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
  if (is("poll")) poll(NULL, 0, ms);
  if (is("ppoll")) ppoll(NULL, 0, &length, NULL);
  if (is("select")) select(0, NULL, NULL, NULL, &(struct timeval){0, ms * 1000L});
  if (is("futex")) syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &length);
  if (is("futex_until")) syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, 0, &until, NULL, ~0);
  if (strncmp(way, "cond_", 5) == 0) wait_on_condition(&wall, &until);
  if (strncmp(way, "timerfd", 7) == 0) wait_on_timer(until);
  if (is("epoll")) {
    int set = epoll_create1(0);
    epoll_wait(set, &(struct epoll_event){0}, 1, ms);
    close(set);
  }
  if (is("sem_timedwait")) {
    sem_t semaphore;
    sem_init(&semaphore, 0, 0);
    sem_timedwait(&semaphore, &wall);
  }
  bool is_woken = is("woken") && poll(&(struct pollfd){ticks[0], POLLIN, 0}, 1, ms) == 1;
  if ((is_woken || is("unseen")) && read(ticks[0], &byte, 1) != 1) exit(1);
}

static void print_clocks(void) {
  static const clockid_t clocks[] = {CLOCK_REALTIME,  CLOCK_REALTIME_COARSE,  CLOCK_TAI,
                                     CLOCK_MONOTONIC, CLOCK_MONOTONIC_COARSE, CLOCK_MONOTONIC_RAW,
                                     CLOCK_BOOTTIME};
  for (size_t i = 0; i < sizeof clocks / sizeof *clocks; i++)
    printf("%lld ", (long long)now(clocks[i]) / 1000000);
  struct timeval day;
  gettimeofday(&day, NULL);
  printf("%lld %lld %u\n", day.tv_sec * 1000LL + day.tv_usec / 1000, (long long)time(NULL),
         SDL_GetTicks());
}

int main(int argc, char **argv) {
  if (argc < 3) return 2;
  way = argv[1];
  int64_t start = now(CLOCK_MONOTONIC);
  int64_t period = argc > 3 ? strtol(argv[3], NULL, 10) * 1000000 : 0;
  pthread_t audio;
  if (pipe(ticks) != 0 || pthread_create(&audio, NULL, play_audio, NULL) != 0) return 1;

  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                     EGL_NONE};
  EGLint size[] = {EGL_WIDTH, 16, EGL_HEIGHT, 16, EGL_NONE}, count;
  EGLConfig config = NULL;
  eglInitialize(display, NULL, NULL);
  eglChooseConfig(display, wanted, &config, 1, &count);
  eglBindAPI(EGL_OPENGL_API);
  EGLSurface surface = eglCreatePbufferSurface(display, config, size);
  EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, NULL);
  if (!eglMakeCurrent(display, surface, surface, context)) return 1;

  if (is("calibrate") && now(CLOCK_MONOTONIC) == start) return 1;

  for (long left = strtol(argv[2], NULL, 10); left > 0; left--) {
    int64_t began = now(CLOCK_MONOTONIC);
    if (is("clocks"))
      print_clocks();
    else
      printf("%lld ", (long long)(began - start) / 1000);
    fflush(stdout);
    glClear(GL_COLOR_BUFFER_BIT);
    for (int64_t time; (time = now(CLOCK_MONOTONIC)) < began + period;)
      if (!is("spin")) wait_once(began + period - time);
    eglSwapBuffers(display, surface);
  }
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  return 0;
}
