// Starting a program under test, and the socket on which its frames arrive.
// Failures come back as nil and a message, as they do from `io`.
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/embedded.h"
#include "host.h"
#include "os/reaper.h"

extern const fg_embedded_file fg_preload_files[];

// listen(): a socket, and the abstract name that the kernel chose for it.
static int listen_anew(lua_State *L) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  socklen_t size = sizeof address;
  int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof(sa_family_t)) != 0 ||
      listen(listener, SOMAXCONN) != 0 ||
      getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
    int results = luaL_fileresult(L, 0, "cannot listen for frames");
    if (listener >= 0) close(listener);
    return results;
  }
  lua_pushinteger(L, listener);
  lua_pushlstring(L, address.sun_path + 1, size - offsetof(struct sockaddr_un, sun_path) - 1);
  return 2;
}

// accept(listener): a connection and its process, or nothing. An abstract name has no permissions,
// so other users are turned away here.
static int accept_next(lua_State *L) {
  int listener = (int)luaL_checkinteger(L, 1);
  for (int connection; (connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
        peer.uid == geteuid()) {
      lua_pushinteger(L, connection);
      lua_pushinteger(L, peer.pid);
      return 2;
    }
    close(connection);
  }
  return 0;
}

// pipe(): its reading end and its writing end.
static int new_pipe(lua_State *L) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return luaL_fileresult(L, 0, "cannot make a pipe");
  lua_pushinteger(L, ends[0]);
  lua_pushinteger(L, ends[1]);
  return 2;
}

static int spawn_reaper(pid_t *pid, char **arguments, int output, int control) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, control, FG_REAPER_CONTROL);
  // Its own group, so that it outlives a worker that is killed, and cleans up after it.
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  int failure = posix_spawn(pid, "/proc/self/exe", &actions, &attributes, arguments, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

// start(words, output): starts a reaper with those words. Gives its pid and its control socket.
static int start(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  size_t count = lua_rawlen(L, 1);
  int output = (int)luaL_checkinteger(L, 2), control[2];
  const char **arguments = lua_newuserdatauv(L, (count + 3) * sizeof *arguments, 0);
  arguments[0] = "framegate";
  arguments[1] = "--reaper";
  for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
    luaL_argcheck(L, lua_rawgeti(L, 1, (lua_Integer)i + 1) == LUA_TSTRING, 1, "not a string");
    arguments[i + 2] = lua_tostring(L, -1);
  }
  arguments[count + 2] = NULL;
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, control) != 0)
    return luaL_fileresult(L, 0, NULL);
  pid_t pid;
  int failure = spawn_reaper(&pid, (char **)arguments, output, control[1]);
  close(control[1]);
  if (failure) {
    close(control[0]);
    errno = failure;
    return luaL_fileresult(L, 0, NULL);
  }
  lua_pushinteger(L, pid);
  lua_pushinteger(L, control[0]);
  return 2;
}

// hold(path): a descriptor of that file, or with no path, of a copy of the preloaded library that
// is built into this executable.
static int hold(lua_State *L) {
  const char *path = luaL_optstring(L, 1, NULL);
  const fg_embedded_file *built_in = fg_preload_files;
  int file = path ? open(path, O_RDONLY | O_CLOEXEC) : memfd_create(built_in->name, MFD_CLOEXEC);
  if (file < 0) return luaL_fileresult(L, 0, path);
  ssize_t size = path ? 0 : built_in->end - built_in->data;
  if (size && write(file, built_in->data, (size_t)size) != size) {
    int results = luaL_fileresult(L, 0, built_in->name);
    close(file);
    return results;
  }
  lua_pushinteger(L, file);
  return 1;
}

int fgl_open_launch(lua_State *L) {
  static const luaL_Reg functions[] = {{"listen", listen_anew}, {"accept", accept_next},
                                       {"pipe", new_pipe},      {"start", start},
                                       {"hold", hold},          {NULL, NULL}};
  luaL_newlib(L, functions);
  fgl_set_string(L, "LIBRARY", FG_PRELOAD_NAME);
  fgl_set_string(L, "LIBRARY_FOLDER", FG_PRELOAD_FOLDER);
  return 1;
}
