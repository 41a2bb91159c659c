#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "os/descriptor.h"

enum { SHORTEST_SLEEP_NS = 50000, LONGEST_SLEEP_NS = 1000000, STUCK_SECONDS = 2 };

static size_t count_words(const char *const *words) {
  size_t count = 0;
  while (words && words[count])
    count++;
  return count;
}

static bool is_changed(const char *variable, const char *const *changes) {
  size_t length = strcspn(variable, "=");
  for (; changes && *changes; changes++)
    if (strcspn(*changes, "=") == length && strncmp(*changes, variable, length) == 0) return true;
  return false;
}

// Our environment with `changes` applied. The caller frees the list, but not the strings.
static const char **make_environment(const char *const *changes) {
  const char *const *ours = (const char *const *)environ;
  const char **all = calloc(count_words(ours) + count_words(changes) + 1, sizeof *all);
  if (!all) return NULL;
  size_t count = 0;
  for (; ours && *ours; ours++)
    if (!is_changed(*ours, changes)) all[count++] = *ours;
  for (; changes && *changes; changes++)
    if (strchr(*changes, '=')) all[count++] = *changes;
  return all;
}

// Says what the child does before it runs its executable. Returns an errno, or 0.
// The descriptors pass through `copies`, which are numbered above all their targets: otherwise,
// moving one into place could overwrite another that is still to be moved.
static int add_actions(posix_spawn_file_actions_t *actions, const fg_process_desc *desc,
                       int *copies) {
  int failure = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (size_t i = 0; !failure && i < desc->descriptor_count; i++) {
    copies[i] = fcntl(desc->descriptors[i], F_DUPFD_CLOEXEC, FG_MAX_PASSED_DESCRIPTORS + 1);
    if (copies[i] < 0) return errno;
    failure = posix_spawn_file_actions_adddup2(actions, copies[i], (int)i + 1);
  }
  if (!failure && desc->folder) return posix_spawn_file_actions_addchdir_np(actions, desc->folder);
  return failure;
}

// posix_spawn, since fork would copy the page tables of a process that has a driver loaded.
bool fg_process_start(fg_process *process, const fg_process_desc *desc) {
  const char **environment = make_environment(desc->variables);
  if (!environment) return false;
  int copies[FG_MAX_PASSED_DESCRIPTORS];
  for (size_t i = 0; i < FG_MAX_PASSED_DESCRIPTORS; i++)
    copies[i] = FG_CLOSED;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (!desc->share_group) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  pid_t pid = 0;
  int failure = add_actions(&actions, desc, copies);
  if (!failure)
    failure = posix_spawnp(&pid, desc->executable, &actions, &attributes,
                           (char *const *)desc->arguments, (char *const *)environment);
  if (!failure) *process = (fg_process){.pid = pid, .leads_group = !desc->share_group};

  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  for (size_t i = 0; i < FG_MAX_PASSED_DESCRIPTORS; i++)
    fg_descriptor_close(&copies[i]);
  free(environment);
  errno = failure;
  return !failure;
}

static bool has_exited(const fg_process *process) {
  if (!process->pid) return true;
  siginfo_t info = {0};
  int failed = waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT);
  return failed || info.si_pid != 0;
}

// It polls, since waitid has no time-out, and old kernels and some sandboxes have no pidfd.
bool fg_process_wait(const fg_process *process, double seconds) {
  uint64_t began = fg_now();
  uint64_t pause = SHORTEST_SLEEP_NS;
  while (!has_exited(process)) {
    if ((double)(fg_now() - began) / 1e9 >= seconds) return false;
    fg_sleep(pause);
    if (pause < LONGEST_SLEEP_NS / 2) pause *= 2;
  }
  return true;
}

void fg_process_ask_to_stop(const fg_process *process) {
  if (process->pid) kill(process->pid, SIGUSR1);
}

static void signal_with_group(const fg_process *process, int number) {
  if (process->pid) kill(process->leads_group ? -process->pid : process->pid, number);
}

void fg_process_terminate(const fg_process *process) {
  signal_with_group(process, SIGTERM);
}

fg_process_end fg_process_finish(fg_process *process) {
  signal_with_group(process, SIGKILL);
  fg_process_wait(process, STUCK_SECONDS);
  int status = 0;
  bool collected = process->pid && waitpid(process->pid, &status, WNOHANG) == process->pid;
  *process = (fg_process){0};
  if (!collected) return (fg_process_end){FG_PROCESS_STUCK, 0};
  if (WIFSIGNALED(status)) return (fg_process_end){FG_PROCESS_SIGNALLED, WTERMSIG(status)};
  return (fg_process_end){FG_PROCESS_EXITED, WEXITSTATUS(status)};
}
