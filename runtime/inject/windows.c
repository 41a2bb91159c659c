#include "inject/windows.h"

#include <pthread.h>
#include <stdio.h>

#include "base/clock.h"

// Toolkits swap a window once as they make it, so only a second swap shows that it is in use.
enum { MOST_WINDOWS = 64, SWAPS_IN_USE = 2 };
// The main window has stopped once another has swapped so often, for so long, without it. A main
// window that is merely slow must keep its place, or the frames would be a tool window's cheap
// ones.
enum { SWAPS_WITHOUT_MAIN = 8, SILENCE_NS = 1000000000 };

typedef struct window {
  const void *handle, *owner;
  uint64_t area, last_used;
  unsigned swaps;       // counted up to one more than SWAPS_IN_USE
  unsigned swaps_aside; // since the main window's last
  uint64_t aside_since; // the first of those
  uint64_t main_swaps;  // what `main_swaps` was then
  int number;           // 0 until it has had a section
  bool was_main, is_linked;
} window;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static window windows[MOST_WINDOWS];
static window *main_window;
static const void *main_owner;
static uint64_t uses, main_swaps;
static int windows_named, contexts_named;

static window *find(const void *handle) {
  for (window *each = windows; handle && each < windows + MOST_WINDOWS; each++)
    if (each->handle == handle) return each;
  return NULL;
}

// The one that has gone unused for longest makes room.
static window *find_or_add(const void *handle) {
  window *found = find(handle);
  if (!found) {
    found = main_window == windows ? windows + 1 : windows;
    for (window *each = windows; each < windows + MOST_WINDOWS; each++)
      if (each != main_window && each->last_used < found->last_used) found = each;
    *found = (window){.handle = handle};
  }
  found->last_used = ++uses;
  return found;
}

static bool has_main_stopped(window *other) {
  if (other->swaps_aside == 0 || other->main_swaps != main_swaps) {
    other->swaps_aside = 0;
    other->aside_since = fg_now();
    other->main_swaps = main_swaps;
  }
  return ++other->swaps_aside >= SWAPS_WITHOUT_MAIN && fg_now() - other->aside_since > SILENCE_NS;
}

static bool takes_over(window *other) {
  if (!main_window) return true;
  if (other->is_linked != main_window->is_linked) return other->is_linked;
  if (other->swaps < SWAPS_IN_USE) return false;
  if (main_window->swaps < SWAPS_IN_USE && other->swaps > SWAPS_IN_USE) return true;
  return other->area > main_window->area || has_main_stopped(other);
}

// What drew during loading should not use up the low numbers.
static void forget_names(void) {
  windows_named = contexts_named = 0;
  for (window *each = windows; each < windows + MOST_WINDOWS; each++)
    each->number = 0;
}

fg_swap_effect fg_windows_swap(const fg_swap *swap) {
  pthread_mutex_lock(&lock);
  window *swapped = find_or_add(swap->window);
  if (swap->owner) swapped->owner = swap->owner;
  swapped->is_linked = swap->is_linked;
  if (swapped->swaps <= SWAPS_IN_USE) {
    swapped->swaps++;
    if (swap->area) swapped->area = swap->area();
  }
  if (swap->known_area) swapped->area = swap->known_area;
  fg_swap_effect effect = FG_SWAP_ASIDE;
  if (swapped == main_window || takes_over(swapped)) {
    // One that comes back has not been loading, and its frame may be the costly one.
    effect = swapped->was_main ? FG_SWAP_ENDS_FRAME : FG_SWAP_ENDS_LOADING;
    if (!swapped->was_main) forget_names();
    swapped->was_main = true;
    main_window = swapped;
    main_owner = swapped->owner;
    main_swaps++;
  }
  pthread_mutex_unlock(&lock);
  return effect;
}

void fg_windows_bind(const void *handle, const void *owner) {
  if (!handle) return;
  pthread_mutex_lock(&lock);
  find_or_add(handle)->owner = owner;
  pthread_mutex_unlock(&lock);
}

void fg_windows_forget(const void *window_or_owner) {
  pthread_mutex_lock(&lock);
  for (window *each = windows; window_or_owner && each < windows + MOST_WINDOWS; each++) {
    const void *owner = each == main_window ? main_owner : each->owner;
    if (each->handle != window_or_owner && owner != window_or_owner) continue;
    if (each == main_window) main_window = NULL;
    *each = (window){0};
  }
  if (!main_window) main_owner = NULL;
  pthread_mutex_unlock(&lock);
}

bool fg_windows_is_main(const void *owner) {
  pthread_mutex_lock(&lock);
  bool is_main = owner == main_owner;
  pthread_mutex_unlock(&lock);
  return is_main;
}

bool fg_windows_is_main_window(const void *handle) {
  pthread_mutex_lock(&lock);
  bool is_main = main_window && main_window->handle == handle;
  pthread_mutex_unlock(&lock);
  return is_main;
}

// The main window and its context are number 1.
static void write_name(window *named, const char *kind, int *count, char *name) {
  if (!named->number) named->number = 1 + ++*count;
  snprintf(name, FG_WINDOW_NAME_SIZE, "%s %d", kind, named->number);
}

bool fg_windows_name_section(const void *handle, const void *owner,
                             char name[FG_WINDOW_NAME_SIZE]) {
  pthread_mutex_lock(&lock);
  window *drawn = find(handle);
  bool has_section = true;
  if (drawn && drawn != main_window && drawn->swaps >= SWAPS_IN_USE)
    write_name(drawn, "window", &windows_named, name);
  else if (owner != main_owner)
    write_name(find_or_add(owner), "context", &contexts_named, name);
  else
    has_section = false;
  pthread_mutex_unlock(&lock);
  return has_section;
}
