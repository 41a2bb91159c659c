// native.process: child processes as objects, and this process's own signals and identity.
// util/process.lua builds on it. Failures come back as nil and a message, as they do from `io`.
#include "os/process.h"

#include <string.h>
#include <unistd.h>

#include "descriptor.h"
#include "os/descriptor.h"
#include "os/signals.h"

static const char CHILD[] = "child process";

// Where a worker finds what supervisor/worker_handle.lua passes to it.
enum { WORKER_CHANNEL = 3, WORKER_BREADCRUMBS = 4 };

// The readers below take a field of the table that is argument 1. What they push stays on the
// stack, and keeps their result alive.
static const char *string_field(lua_State *L, const char *key) {
  if (lua_getfield(L, 1, key) == LUA_TNIL) return NULL;
  luaL_argcheck(L, lua_type(L, -1) == LUA_TSTRING, 1, key);
  return lua_tostring(L, -1);
}

// A list of strings, as an array that ends in NULL. A missing list is an empty one.
static const char *const *strings_field(lua_State *L, const char *key) {
  size_t count = lua_getfield(L, 1, key) == LUA_TTABLE ? lua_rawlen(L, -1) : 0;
  int list = lua_gettop(L);
  const char **strings = lua_newuserdatauv(L, (count + 1) * sizeof *strings, 0);
  for (size_t i = 0; i < count; i++) {
    luaL_argcheck(L, lua_rawgeti(L, list, (lua_Integer)i + 1) == LUA_TSTRING, 1, key);
    strings[i] = lua_tostring(L, -1);
    lua_pop(L, 1);
  }
  strings[count] = NULL;
  return strings;
}

static void read_descriptors(lua_State *L, fg_process_desc *desc) {
  luaL_argcheck(L, lua_getfield(L, 1, "descriptors") == LUA_TTABLE, 1, "descriptors");
  desc->descriptor_count = lua_rawlen(L, -1);
  luaL_argcheck(L, desc->descriptor_count <= FG_MAX_PASSED_DESCRIPTORS, 1, "too many descriptors");
  for (size_t i = 0; i < desc->descriptor_count; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    desc->descriptors[i] = *fgl_descriptor(L, -1);
    lua_pop(L, 1);
  }
}

// start(description): a child. The fields are those of fg_process_desc.
static int start(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  fg_process_desc desc = {0};
  desc.executable = string_field(L, "executable");
  desc.arguments = strings_field(L, "arguments");
  luaL_argcheck(L, desc.executable && desc.arguments[0], 1, "no command");
  desc.folder = string_field(L, "folder");
  desc.variables = strings_field(L, "variables");
  read_descriptors(L, &desc);
  lua_getfield(L, 1, "share_group");
  desc.share_group = lua_toboolean(L, -1);
  fg_process *child = fgl_new_object(L, CHILD, sizeof *child, 0);
  return fg_process_start(child, &desc) ? 1 : luaL_fileresult(L, 0, NULL);
}

static fg_process *check_child(lua_State *L) {
  return luaL_checkudata(L, 1, CHILD);
}

// child:wait(seconds): whether it has exited by then.
static int wait_for_exit(lua_State *L) {
  lua_pushboolean(L, fg_process_wait(check_child(L), luaL_checknumber(L, 2)));
  return 1;
}

static int child_pid(lua_State *L) {
  lua_pushinteger(L, check_child(L)->pid);
  return 1;
}

static int ask_to_stop(lua_State *L) {
  fg_process_ask_to_stop(check_child(L));
  return 0;
}

static int terminate(lua_State *L) {
  fg_process_terminate(check_child(L));
  return 0;
}

// child:finish(): kills what is left. Gives how the child ended, and its exit status if it has one.
static int finish(lua_State *L) {
  fg_process_end end = fg_process_finish(check_child(L));
  if (end.kind == FG_PROCESS_EXITED) {
    lua_pushfstring(L, "exit status %d", end.number);
    lua_pushinteger(L, end.number);
    return 2;
  }
  if (end.kind == FG_PROCESS_SIGNALLED)
    lua_pushfstring(L, "signal %d, %s", end.number, strsignal(end.number));
  else
    lua_pushliteral(L, "stuck in the kernel");
  return 1;
}

// A worker calls this first. It gives the worker's channel and its breadcrumbs, or nothing if no
// supervisor started it. A supervisor that died before this call shows as the end of the channel.
static int inherited(lua_State *L) {
  int *channel = fgl_new_descriptor(L);
  int *breadcrumbs = fgl_new_descriptor(L);
  *channel = fg_descriptor_adopt(WORKER_CHANNEL);
  *breadcrumbs = fg_descriptor_adopt(WORKER_BREADCRUMBS);
  if (*channel == FG_CLOSED || *breadcrumbs == FG_CLOSED) return 0;
  return 2;
}

static int catch_interruptions(lua_State *L) {
  (void)L;
  fg_catch_interruptions();
  return 0;
}

static int interrupted(lua_State *L) {
  lua_pushstring(L, fg_interruption());
  return 1;
}

static int own_pid(lua_State *L) {
  lua_pushinteger(L, getpid());
  return 1;
}

int fgl_open_process(lua_State *L) {
  // No __gc: a reaper must live on after its worker has exited, to clean up.
  static const luaL_Reg methods[] = {{"pid", child_pid},
                                     {"wait", wait_for_exit},
                                     {"ask_to_stop", ask_to_stop},
                                     {"terminate", terminate},
                                     {"finish", finish},
                                     {"__close", finish},
                                     {NULL, NULL}};
  static const luaL_Reg functions[] = {{"start", start},
                                       {"inherited", inherited},
                                       {"catch_interruptions", catch_interruptions},
                                       {"interrupted", interrupted},
                                       {"pid", own_pid},
                                       {NULL, NULL}};
  fgl_define_class(L, CHILD, methods);
  luaL_newlib(L, functions);
  return 1;
}
