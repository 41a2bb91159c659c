// Child processes, descriptors and signals, for the supervisor and its workers.
// Failures come back as nil and a message, as they do from `io`.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host.h"

// A worker finds its channel and its breadcrumbs at these descriptors.
enum { CHANNEL = 3, BREADCRUMBS = 4, INHERITED = 5, MAX_WATCHED = 1024 };

static volatile sig_atomic_t interruption;

static void close_all(const int *descriptors, int count) {
  int cause = errno;
  for (int i = 0; i < count; i++)
    if (descriptors[i] >= 0) close(descriptors[i]);
  errno = cause;
}

static _Noreturn void become_worker(int ends[INHERITED], pid_t supervisor) {
  // Its own group, so that whatever it starts can be ended with it.
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != supervisor) _exit(3);
  for (int i = 0; i < INHERITED; i++)
    ends[i] = fcntl(ends[i], F_DUPFD_CLOEXEC, INHERITED);
  for (int i = 0; i < INHERITED; i++)
    dup2(ends[i], i);
  execl("/proc/self/exe", "framegate", "--worker", (char *)NULL);
  _exit(3);
}

// Starts this executable as a worker. Gives its pid, and our ends of what it inherits.
static int spawn_worker(lua_State *L) {
  int output[2] = {-1, -1}, errors[2] = {-1, -1}, channel[2] = {-1, -1};
  int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC),
      breadcrumbs = memfd_create("breadcrumbs", MFD_CLOEXEC);
  bool ready = nothing >= 0 && breadcrumbs >= 0 && pipe2(output, O_CLOEXEC) == 0 &&
               pipe2(errors, O_CLOEXEC) == 0 &&
               socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) == 0;
  int theirs[INHERITED] = {nothing, output[1],
                           errors[1], [CHANNEL] = channel[1], [BREADCRUMBS] = breadcrumbs};
  pid_t supervisor = getpid(), pid = ready ? fork() : -1;
  if (pid == 0) become_worker(theirs, supervisor);
  close_all(theirs, BREADCRUMBS);
  if (pid < 0) {
    close_all((int[]){output[0], errors[0], channel[0], breadcrumbs}, 4);
    return luaL_fileresult(L, 0, "cannot start a worker");
  }
  setpgid(pid, pid); // here too, so that it holds whichever of the two runs first
  lua_newtable(L);
  fgl_set_integer(L, "pid", pid);
  fgl_set_integer(L, "stdout", output[0]);
  fgl_set_integer(L, "stderr", errors[0]);
  fgl_set_integer(L, "channel", channel[0]);
  fgl_set_integer(L, "breadcrumbs", breadcrumbs);
  return 1;
}

// In a worker: its channel and its breadcrumbs, which its own children will not inherit.
static int inherited(lua_State *L) {
  if (fcntl(CHANNEL, F_SETFD, FD_CLOEXEC) != 0 || fcntl(BREADCRUMBS, F_SETFD, FD_CLOEXEC) != 0)
    return 0;
  lua_pushinteger(L, CHANNEL);
  lua_pushinteger(L, BREADCRUMBS);
  return 2;
}

// readable(descriptors, seconds): the set of those that can be read, which a signal may leave
// empty.
static int readable(lua_State *L) {
  struct pollfd watched[MAX_WATCHED];
  nfds_t count = 0;
  for (; count < MAX_WATCHED && lua_geti(L, 1, (lua_Integer)count + 1) != LUA_TNIL; lua_pop(L, 1))
    watched[count++] = (struct pollfd){.fd = (int)lua_tointeger(L, -1), .events = POLLIN};
  poll(watched, count, (int)(luaL_checknumber(L, 2) * 1000));
  lua_newtable(L);
  for (nfds_t i = 0; i < count; i++) {
    if (!watched[i].revents) continue;
    lua_pushboolean(L, true);
    lua_rawseti(L, -2, watched[i].fd);
  }
  return 1;
}

// read(descriptor): the next bytes, or nothing at the end.
static int read_some(lua_State *L) {
  char bytes[1 << 16];
  int descriptor = (int)luaL_checkinteger(L, 1);
  ssize_t size;
  do
    size = read(descriptor, bytes, sizeof bytes);
  while (size < 0 && errno == EINTR);
  if (size <= 0) return 0;
  lua_pushlstring(L, bytes, (size_t)size);
  return 1;
}

static int send_all(lua_State *L) {
  size_t size;
  int channel = (int)luaL_checkinteger(L, 1);
  const char *bytes = luaL_checklstring(L, 2, &size);
  for (size_t done = 0; done < size;) {
    ssize_t sent = send(channel, bytes + done, size - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return luaL_fileresult(L, 0, NULL);
    if (sent > 0) done += (size_t)sent;
  }
  return luaL_fileresult(L, 1, NULL);
}

static int close_descriptor(lua_State *L) {
  close((int)luaL_checkinteger(L, 1));
  return 0;
}

// Asks a worker to note its line and exit.
static int ask_to_stop(lua_State *L) {
  kill((pid_t)luaL_checkinteger(L, 1), SIGUSR1);
  return 0;
}

// Whether a worker has exited. It stays a zombie, so its pid and its group remain ours.
static int has_exited(lua_State *L) {
  siginfo_t info = {0};
  int failed = waitid(P_PID, (id_t)luaL_checkinteger(L, 1), &info, WEXITED | WNOHANG | WNOWAIT);
  lua_pushboolean(L, failed || info.si_pid != 0);
  return 1;
}

// Kills a worker's whole group, and says how the worker ended. One that is stuck inside a kernel
// driver cannot be waited for, so it gets two seconds.
static int finish(lua_State *L) {
  pid_t pid = (pid_t)luaL_checkinteger(L, 1), ended = 0;
  luaL_argcheck(L, pid > 1, 1, "not a worker");
  kill(-pid, SIGKILL);
  int status = 0;
  for (int tries = 0; tries < 2000 && !(ended = waitpid(pid, &status, WNOHANG)); tries++)
    poll(NULL, 0, 1);
  if (ended != pid)
    lua_pushliteral(L, "stuck in the kernel");
  else if (WIFSIGNALED(status))
    lua_pushfstring(L, "signal %d, %s", WTERMSIG(status), strsignal(WTERMSIG(status)));
  else
    lua_pushfstring(L, "exit status %d", WEXITSTATUS(status));
  return 1;
}

static void on_interruption(int number) {
  interruption = number;
}

static void on_failed_write(int number) {
  (void)number;
}

static int catch_interruptions(lua_State *L) {
  (void)L;
  struct sigaction action = {.sa_handler = on_interruption, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  sigaction(SIGHUP, &action, NULL);
  // A closed pipe or a file size limit should fail a write, not end the process. Unlike an ignored
  // signal, a handled one is not passed on to children.
  action.sa_handler = on_failed_write;
  sigaction(SIGPIPE, &action, NULL);
  sigaction(SIGXFSZ, &action, NULL);
  return 0;
}

// The name of the signal that asked this process to stop, if one has.
static int interrupted(lua_State *L) {
  if (!interruption) return 0;
  lua_pushstring(L, interruption == SIGINT    ? "SIGINT"
                    : interruption == SIGTERM ? "SIGTERM"
                                              : "SIGHUP");
  return 1;
}

static int own_pid(lua_State *L) {
  lua_pushinteger(L, getpid());
  return 1;
}

int fgl_open_process(lua_State *L) {
  static const luaL_Reg functions[] = {{"spawn_worker", spawn_worker},
                                       {"inherited", inherited},
                                       {"readable", readable},
                                       {"read", read_some},
                                       {"send", send_all},
                                       {"close", close_descriptor},
                                       {"ask_to_stop", ask_to_stop},
                                       {"has_exited", has_exited},
                                       {"finish", finish},
                                       {"catch_interruptions", catch_interruptions},
                                       {"interrupted", interrupted},
                                       {"pid", own_pid},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
