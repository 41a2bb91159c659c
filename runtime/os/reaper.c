#include "os/reaper.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "os/descriptor.h"

enum { CANNOT_START = 127 }; // the exit status, as in a shell

// For descendants to shut down.
static const uint64_t GRACE_NS = 1000000000U;
// Then for the kernel to end those that did not. Freeing a large process is slow on a busy machine.
static const uint64_t KILL_NS = 5000000000U;

typedef struct process {
  pid_t pid, parent;
} process;

typedef struct reaper {
  pid_t child; // 0 once it has ended
  int status;  // the child's, from waitpid
  int signals; // a signalfd
  // Has an event when the reaper's parent has died, or wants everything ended.
  struct pollfd parent;
  bool reports; // the child's end is written to FG_REAPER_CONTROL
} reaper;

// Like fork. The parent becomes the reaper, and adopts the child's orphans.
static pid_t start_child(reaper *self) {
  sigset_t watched, before;
  sigemptyset(&watched);
  const int numbers[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGPIPE, SIGUSR1};
  for (size_t i = 0; i < FG_COUNT(numbers); i++)
    sigaddset(&watched, numbers[i]);
  sigprocmask(SIG_BLOCK, &watched, &before);
  signal(SIGCHLD, SIG_DFL); // if it were ignored, no child's end would be told
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  self->status = SIGKILL; // for a child that is stuck in the kernel, and is never collected
  self->signals = signalfd(-1, &watched, SFD_CLOEXEC);
  self->child = self->signals >= 0 ? fork() : -1;
  if (self->child <= 0) {
    fg_descriptor_close(&self->signals);
    sigprocmask(SIG_SETMASK, &before, NULL);
  }
  if (self->child == 0) prctl(PR_SET_PDEATHSIG, SIGKILL); // in case the reaper itself is killed
  return self->child;
}

static void report_end(int status) {
  if (WIFSIGNALED(status))
    dprintf(FG_REAPER_CONTROL, "signal %d %s\n", WTERMSIG(status), strsignal(WTERMSIG(status)));
  else
    dprintf(FG_REAPER_CONTROL, "exit %d\n", WEXITSTATUS(status));
}

// Collects the children that have ended. Returns whether any is left.
static bool collect(reaper *self) {
  int status;
  pid_t ended;
  while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
    if (ended != self->child) continue;
    self->child = 0;
    self->status = status;
    if (self->reports) report_end(status);
  }
  return ended == 0;
}

// Waits for a signal or for the parent. Returns whether it is time to end everything.
static bool wait_for_order_to_stop(reaper *self) {
  struct pollfd watched[] = {self->parent, {self->signals, POLLIN, 0}};
  poll(watched, FG_COUNT(watched), -1);
  if (watched[0].revents) return true;
  if (!watched[1].revents) return false;
  struct signalfd_siginfo caught;
  if (read(self->signals, &caught, sizeof caught) < 0) return true;
  if (caught.ssi_signo != SIGUSR1) return caught.ssi_signo != SIGCHLD;
  if (self->child) kill(self->child, SIGUSR1);
  return false;
}

static pid_t parent_of(pid_t pid) {
  char text[512];
  snprintf(text, sizeof text, "/proc/%d/stat", pid);
  FILE *file = fopen(text, "r");
  if (!file) return 0;
  text[fread(text, 1, sizeof text - 1, file)] = 0;
  fclose(file);
  const char *name_end = strrchr(text, ')'); // then " S PARENT"
  if (!name_end || strlen(name_end) <= 4) return 0;
  return (pid_t)strtol(name_end + 4, NULL, 10);
}

// By ancestry, since a process can leave its group and its session.
static void signal_descendants(int number) {
  FG_ARRAY(process) all = {0};
  FG_ARRAY(pid_t) family = {0};
  DIR *folder = opendir("/proc");
  for (const struct dirent *entry; folder && (entry = readdir(folder));) {
    pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
    if (pid > 0 && !FG_PUSH(all, (process){pid, parent_of(pid)})) break;
  }
  if (folder) closedir(folder);
  bool room = FG_PUSH(family, getpid());
  for (size_t known = 0; known < family.count; known++) {
    for (size_t i = 0; room && i < all.count; i++) {
      if (all.items[i].parent != family.items[known]) continue;
      all.items[i].parent = 0;
      kill(all.items[i].pid, number);
      room = FG_PUSH(family, all.items[i].pid);
    }
  }
  free(all.items);
  free(family.items);
}

// Call it after their SIGTERM.
static void wait_for_descendants(reaper *self) {
  uint64_t began = fg_now();
  while (collect(self) && fg_now() - began < GRACE_NS + KILL_NS) {
    if (fg_now() - began > GRACE_NS) signal_descendants(SIGKILL);
    fg_sleep(1000000);
  }
}

static void report_error(const char *culprit) {
  dprintf(FG_REAPER_CONTROL, "error %s: %s\n", culprit, strerror(errno));
}

// Returns only if the program cannot start.
static void become_program(char **words) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setpgid(0, 0); // a script that signals its own group must not end the reaper
  if (chdir(words[0]) != 0) {
    report_error(words[0]);
    return;
  }
  char **word = words + 1;
  for (; strcmp(*word, "--") != 0; word++)
    putenv(*word);
  char **command = word + 1;
  execvp(command[0], command);
  report_error(command[0]);
}

static bool has_command(char **words) {
  if (!words[0]) return false;
  for (char **word = words + 1; *word; word++)
    if (strcmp(*word, "--") == 0) return word[1] != NULL;
  return false;
}

int fg_reaper_main(char **words) {
  if (!has_command(words) || fcntl(FG_REAPER_CONTROL, F_SETFD, FD_CLOEXEC) != 0) {
    fputs("error: --reaper is for framegate's own use\n", stderr);
    return 2;
  }
  reaper self = {.parent = {FG_REAPER_CONTROL, POLLIN, 0}, .reports = true};
  pid_t child = start_child(&self);
  if (child == 0) {
    become_program(words);
    _exit(CANNOT_START);
  }
  if (child < 0) report_error("fork");

  while (collect(&self)) {
    if (wait_for_order_to_stop(&self)) {
      signal_descendants(SIGTERM);
      shutdown(FG_REAPER_CONTROL, SHUT_WR);
      wait_for_descendants(&self);
      break;
    }
  }
  return 0;
}

static _Noreturn void end_as(int status) {
  if (WIFEXITED(status)) _exit(WEXITSTATUS(status));
  prctl(PR_SET_DUMPABLE, 0); // the core dump that matters is the child's
  sigset_t none;
  sigemptyset(&none);
  signal(WTERMSIG(status), SIG_DFL);
  raise(WTERMSIG(status));
  sigprocmask(SIG_SETMASK, &none, NULL);
  _exit(CANNOT_START);
}

// Returns in the child. When the child must stop, it gets `stop_signal` before the others' SIGTERM.
static void guard(int stop_signal) {
  // The writing end of a pipe has an error once the parent, which reads it, is gone.
  reaper self = {.parent = {STDOUT_FILENO, 0, 0}};
  if (start_child(&self) <= 0) return; // without a second process, it goes on unguarded
  // A worker's channel must end when the worker does.
  if (self.signals != FG_REAPER_CONTROL) close(FG_REAPER_CONTROL);

  bool must_stop = false;
  while (collect(&self) && self.child && !must_stop)
    must_stop = wait_for_order_to_stop(&self);
  if (self.child) kill(self.child, stop_signal);
  if (collect(&self)) signal_descendants(SIGTERM);
  wait_for_descendants(&self);
  end_as(self.status);
}

void fg_reaper_guard_worker(void) {
  guard(SIGKILL); // it has nothing to save, and a window library may catch SIGTERM
}

int fg_reaper_run_guarded(char **command) {
  if (!command[0]) {
    fputs("error: --guarded is for framegate's own use\n", stderr);
    return 2;
  }
  guard(SIGTERM);
  execvp(command[0], command);
  perror(command[0]);
  return CANNOT_START;
}
