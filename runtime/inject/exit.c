#include "inject/exit.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct last_call {
  void (*function)(void);
  pid_t process;
} last_call;

static void make_call(void *argument) {
  last_call *call = argument;
  if (call->process == getpid()) call->function();
  free(call);
}

// Unlike atexit, C++'s hook for thread-local objects runs before the driver's static objects are
// destroyed, whenever those were made.
void fg_at_thread_exit(void (*function)(void)) {
  // NOLINTBEGIN(bugprone-reserved-identifier): the C library's names
  extern int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);
  extern void *__dso_handle;
  // NOLINTEND(bugprone-reserved-identifier)
  last_call *call = malloc(sizeof *call);
  if (!call) return;
  *call = (last_call){function, getpid()};
  __cxa_thread_atexit_impl(make_call, call, &__dso_handle);
}
