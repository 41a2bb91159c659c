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

// For the program to shut down, and again for the kernel to end what did not.
static const uint64_t GRACE_NS = 1000000000U;

typedef struct process {
  pid_t pid, parent;
} process;

static _Noreturn void fail_to_start(const char *culprit) {
  dprintf(FG_REAPER_CONTROL, "error %s: %s\n", culprit, strerror(errno));
  _exit(127);
}

static _Noreturn void become_program(char **words) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  prctl(PR_SET_PDEATHSIG, SIGKILL); // in case the reaper itself is killed
  setpgid(0, 0);                    // a script that signals its own group must not end the reaper
  if (chdir(words[0]) != 0) fail_to_start(words[0]);
  char **word = words + 1;
  for (; strcmp(*word, "--") != 0; word++)
    putenv(*word);
  char **command = word + 1;
  execvp(command[0], command);
  fail_to_start(command[0]);
}

// Collects the children that have ended, and reports the program's end. Returns whether any child
// is left.
static bool reap(pid_t program) {
  int status;
  pid_t ended;
  while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
    if (ended != program) continue;
    if (WIFSIGNALED(status))
      dprintf(FG_REAPER_CONTROL, "signal %d %s\n", WTERMSIG(status), strsignal(WTERMSIG(status)));
    else
      dprintf(FG_REAPER_CONTROL, "exit %d\n", WEXITSTATUS(status));
  }
  return ended == 0;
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

// One more step of the wait for descendants that had their SIGTERM at `began`. Returns false when
// the time is up.
static bool wait_for_descendants(uint64_t began) {
  if (fg_now() - began > GRACE_NS) signal_descendants(SIGKILL);
  fg_sleep(1000000);
  return fg_now() - began < 2 * GRACE_NS;
}

static void end_all(pid_t program) {
  signal_descendants(SIGTERM);
  shutdown(FG_REAPER_CONTROL, SHUT_WR);
  uint64_t began = fg_now();
  while (reap(program) && wait_for_descendants(began)) {
  }
}

static bool has_command(char **words) {
  if (!words[0]) return false;
  for (char **word = words + 1; *word; word++)
    if (strcmp(*word, "--") == 0) return word[1] != NULL;
  return false;
}

// Waits for a signal or for the worker. Returns false if all that happened is that a child ended.
static bool wait_for_order_to_stop(int signals) {
  struct pollfd ends[] = {{FG_REAPER_CONTROL, POLLIN, 0}, {signals, POLLIN, 0}};
  poll(ends, FG_COUNT(ends), -1);
  if (ends[0].revents) return true; // the worker has sent its order, or has died
  if (!ends[1].revents) return false;
  struct signalfd_siginfo caught;
  return read(signals, &caught, sizeof caught) < 0 || caught.ssi_signo != SIGCHLD;
}

int fg_reaper_main(char **words) {
  if (!has_command(words) || fcntl(FG_REAPER_CONTROL, F_SETFD, FD_CLOEXEC) != 0) {
    fputs("error: --reaper is for framegate's own use\n", stderr);
    return 2;
  }
  sigset_t watched;
  sigemptyset(&watched);
  const int numbers[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGPIPE};
  for (size_t i = 0; i < FG_COUNT(numbers); i++)
    sigaddset(&watched, numbers[i]);
  sigprocmask(SIG_BLOCK, &watched, NULL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  int signals = signalfd(-1, &watched, SFD_CLOEXEC);
  pid_t program = signals >= 0 ? fork() : -1;
  if (program == 0) become_program(words);
  if (program < 0) dprintf(FG_REAPER_CONTROL, "error %s\n", strerror(errno));

  while (reap(program)) {
    if (wait_for_order_to_stop(signals)) {
      end_all(program);
      break;
    }
  }
  return 0;
}

typedef struct guarded {
  pid_t pid; // 0 once it has ended
  int status;
} guarded;

// Collects the children that have ended. Returns whether any is left.
static bool collect(guarded *child) {
  int status;
  pid_t ended;
  while ((ended = waitpid(-1, &status, WNOHANG)) > 0)
    if (ended == child->pid) *child = (guarded){0, status};
  return ended == 0;
}

static _Noreturn void end_as(int status) {
  if (WIFEXITED(status)) _exit(WEXITSTATUS(status));
  prctl(PR_SET_DUMPABLE, 0); // the core dump that matters is the child's
  sigset_t none;
  sigemptyset(&none);
  signal(WTERMSIG(status), SIG_DFL);
  raise(WTERMSIG(status));
  sigprocmask(SIG_SETMASK, &none, NULL);
  _exit(127);
}

void fg_reaper_guard_worker(void) {
  sigset_t watched, before;
  sigemptyset(&watched);
  const int numbers[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGUSR1};
  for (size_t i = 0; i < FG_COUNT(numbers); i++)
    sigaddset(&watched, numbers[i]);
  sigprocmask(SIG_BLOCK, &watched, &before);
  signal(SIGCHLD, SIG_DFL); // if it were ignored, no child's end would be told
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  guarded worker = {fork(), SIGKILL};
  if (worker.pid <= 0) { // without a second process, the worker runs unguarded
    sigprocmask(SIG_SETMASK, &before, NULL);
    return;
  }
  close(FG_REAPER_CONTROL); // the worker's channel, which must end when the worker does

  while (collect(&worker) && worker.pid) {
    int number = sigwaitinfo(&watched, NULL);
    if (number == SIGUSR1) {
      kill(worker.pid, SIGUSR1);
    } else if (number > 0 && number != SIGCHLD) {
      kill(worker.pid, SIGKILL);
      break;
    }
  }
  if (collect(&worker)) signal_descendants(SIGTERM);
  uint64_t began = fg_now();
  while (collect(&worker) && wait_for_descendants(began)) {
  }
  end_as(worker.status);
}
