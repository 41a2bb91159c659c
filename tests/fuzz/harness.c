// libFuzzer's entry to the function of targets.lua that $FUZZ_TARGET names. Most of our parsers are
// Lua, which the compiler cannot instrument, so a line hook reports their coverage.
#include <stdio.h>
#include <stdlib.h>

#include "host.h"

enum { COUNTERS = 1 << 16 };

__attribute__((section("__libfuzzer_extra_counters"))) static uint8_t counters[COUNTERS];

static lua_State *state;

// A step from one line to another stands for a branch. Addresses stay out, so that a seed repeats.
__attribute__((no_sanitize("address"))) static void count_step(lua_State *L, lua_Debug *event) {
  static unsigned previous;
  (void)L;
  unsigned line = (unsigned)event->currentline;
  uint8_t *counter = &counters[(previous * 509 + line) % COUNTERS];
  *counter += *counter < UINT8_MAX;
  previous = line;
}

static void require_success(int status) {
  if (status == LUA_OK) return;
  fprintf(stderr, "error: %s\n", lua_tostring(state, -1));
  abort();
}

// Leaves the target at the bottom of the stack.
static void start(void) {
  static fg_breadcrumbs breadcrumbs;
  static fg_host host = {.breadcrumbs = &breadcrumbs};
  state = luaL_newstate();
  *(fg_host **)lua_getextraspace(state) = &host;
  fgl_open_modules(state);
  lua_settop(state, 0);
  require_success(luaL_dofile(state, getenv("FUZZ_SCRIPT")));
  lua_sethook(state, count_step, LUA_MASKLINE, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!state) start();
  lua_pushvalue(state, 1);
  lua_pushlstring(state, (const char *)data, size);
  require_success(lua_pcall(state, 1, 0, 0));
  return 0;
}
