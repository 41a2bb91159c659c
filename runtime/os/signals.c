#include "os/signals.h"

#include <signal.h>
#include <stddef.h>

#include "base/array.h"

static volatile sig_atomic_t interruption;
static void (*fatal_handler)(bool asked_to_stop);

static void on_interruption(int number) {
  interruption = number;
}

static void on_failed_write(int number) {
  (void)number;
}

void fg_catch_interruptions(void) {
  struct sigaction action = {.sa_handler = on_interruption, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  sigaction(SIGHUP, &action, NULL);
  // An empty handler and not SIG_IGN, which children would inherit.
  action.sa_handler = on_failed_write;
  sigaction(SIGPIPE, &action, NULL);
  sigaction(SIGXFSZ, &action, NULL);
}

const char *fg_interruption(void) {
  switch (interruption) {
  case SIGINT:
    return "SIGINT";
  case SIGTERM:
    return "SIGTERM";
  case SIGHUP:
    return "SIGHUP";
  default:
    return NULL;
  }
}

static void on_fatal_signal(int number) {
  fatal_handler(number == SIGUSR1);
  if (number != SIGUSR1) raise(number); // SA_RESETHAND has put the default action back
}

void fg_catch_fatal_signals(void (*handler)(bool asked_to_stop)) {
  static const int numbers[] = {SIGUSR1, SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};
  fatal_handler = handler;
  struct sigaction action = {.sa_handler = on_fatal_signal,
                             .sa_flags = (int)SA_RESETHAND | SA_RESTART};
  for (size_t i = 0; i < FG_COUNT(numbers); i++)
    sigaction(numbers[i], &action, NULL);
}
