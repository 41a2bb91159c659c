#include "counters/nvml.h"

#include "base/array.h"
#include "base/symbols.h"

_Static_assert(sizeof(fg_nvml_process) == 24, "the _v2 functions write entries of 24 bytes");

enum { SUCCESS = 0, INSUFFICIENT_SIZE = 7 };
enum { GRAPHICS_CLOCK = 0, MEMORY_CLOCK = 2 };
enum { SPARE_ENTRIES = 16, MAX_TRIES = 8 };

typedef struct nvml_device *handle;
typedef int (*list_processes)(handle device, unsigned *count, fg_nvml_process *list);

static struct {
  int (*init)(void);
  const char *(*describe)(int result);
  int (*count)(unsigned *count);
  int (*by_index)(unsigned index, handle *device);
  int (*by_uuid)(const char *uuid, handle *device);
  int (*uuid)(handle device, char *text, unsigned size);
  list_processes graphics_processes, compute_processes;
  int (*clock)(handle device, int which, unsigned *mhz);
  int (*reasons)(handle device, uint64_t *reasons);
} nvml;

static bool check(int result, const char *task, fg_error *error) {
  return result == SUCCESS ||
         fg_fail(error, FG_UNAVAILABLE, "NVML could not %s: %s", task, nvml.describe(result));
}

// Tries once in the life of the process, and repeats the outcome from then on.
static bool start(fg_error *error) {
  static const fg_symbol symbols[] = {
      {"nvmlInit_v2", &nvml.init},
      {"nvmlErrorString", &nvml.describe},
      {"nvmlDeviceGetCount_v2", &nvml.count},
      {"nvmlDeviceGetHandleByIndex_v2", &nvml.by_index},
      {"nvmlDeviceGetHandleByUUID", &nvml.by_uuid},
      {"nvmlDeviceGetUUID", &nvml.uuid},
      {"nvmlDeviceGetGraphicsRunningProcesses_v2", &nvml.graphics_processes},
      {"nvmlDeviceGetComputeRunningProcesses_v2", &nvml.compute_processes},
      {"nvmlDeviceGetClockInfo", &nvml.clock},
      {"nvmlDeviceGetCurrentClocksThrottleReasons", &nvml.reasons}};
  static bool tried, started;
  static fg_error failure;
  if (!tried)
    started = fg_dlopen_symbols("libnvidia-ml.so.1", symbols, FG_COUNT(symbols), &failure) &&
              check(nvml.init(), "start", &failure);
  tried = true;
  if (!started) *error = failure;
  return started;
}

static bool find(const char *uuid, handle *device, fg_error *error) {
  return start(error) && check(nvml.by_uuid(uuid, device), "find the adapter by its UUID", error);
}

bool fg_nvml_count_adapters(unsigned *count, fg_error *error) {
  return start(error) && check(nvml.count(count), "count the adapters", error);
}

bool fg_nvml_adapter(unsigned index, fg_nvml_uuid *uuid, fg_error *error) {
  handle device = NULL;
  return start(error) && check(nvml.by_index(index, &device), "open an adapter", error) &&
         check(nvml.uuid(device, uuid->text, sizeof uuid->text), "name an adapter", error);
}

bool fg_nvml_processes(const char *uuid, bool compute, const fg_nvml_process **list,
                       unsigned *count, fg_error *error) {
  static FG_ARRAY(fg_nvml_process) entries;
  handle device = NULL;
  if (!find(uuid, &device, error)) return false;
  list_processes fill = compute ? nvml.compute_processes : nvml.graphics_processes;
  int result = INSUFFICIENT_SIZE;
  *count = 0;
  // Processes may start between the call that gives the size and the next one.
  for (int tries = 0; tries < MAX_TRIES && result == INSUFFICIENT_SIZE; tries++) {
    if (!FG_RESERVE(entries, (size_t)*count + SPARE_ENTRIES)) return fg_fail_memory(error);
    *count = (unsigned)entries.capacity;
    result = fill(device, count, entries.items);
  }
  if (!check(result, "list the processes", error)) return false;
  // A process with a context holds some memory. In a container, some drivers give 0 for every one.
  for (unsigned i = 0; i < *count; i++)
    if (entries.items[i].usage == 0) entries.items[i].usage = FG_NVML_NO_FIGURE;
  *list = entries.items;
  return true;
}

bool fg_nvml_read_clocks(const char *uuid, fg_nvml_clocks *clocks, fg_error *error) {
  handle device = NULL;
  if (!find(uuid, &device, error)) return false;
  clocks->has_reasons = nvml.reasons(device, &clocks->reasons) == SUCCESS;
  return check(nvml.clock(device, GRAPHICS_CLOCK, &clocks->graphics_mhz), "read a clock", error) &&
         check(nvml.clock(device, MEMORY_CLOCK, &clocks->memory_mhz), "read a clock", error);
}
