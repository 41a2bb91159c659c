#include "vulkan.h"

#include <stdlib.h>

enum { POOL_SIZE = 256, LOAD_STEPS = 24 };

static bool reserve(void *self, void **pool, size_t count) {
  (void)self;
  if (!*pool) *pool = calloc(POOL_SIZE, sizeof(gpu_stamp));
  return *pool && count <= POOL_SIZE;
}

static void free_batch(void *self, void *pool) {
  (void)self;
  free(pool);
}

static void begin_batch(void *self, void *pool) {
  (void)self;
  gpu_stamp *stamps = pool;
  for (size_t i = 0; i < POOL_SIZE; i++)
    stamps[i].submitted = false;
}

static void end_batch(void *self, void *pool) {
  (void)self;
  (void)pool;
}

static void stamp(void *self, void *pool, size_t index) {
  gpu_record(self, (gpu_command){GPU_STAMP, .stamp = (gpu_stamp *)pool + index});
}

static void drain(void *self) {
  gpu_record(self, (gpu_command){.kind = GPU_BARRIER});
}

static void stamp_serial(void *self, void *pool, size_t index) {
  gpu_record(self, (gpu_command){GPU_SERIAL_STAMP, .stamp = (gpu_stamp *)pool + index});
}

static fg_timer_status read_batch(void *self, void *pool, size_t count, uint64_t *ticks,
                                  double *nanoseconds_per_tick) {
  const gpu_model *gpu = self;
  const gpu_stamp *stamps = pool;
  for (size_t i = 0; i < count; i++) {
    if (!gpu_stamp_is_ready(&stamps[i])) return FG_TIMER_PENDING;
    ticks[i] = gpu_stamp_ticks(gpu, &stamps[i]);
  }
  *nanoseconds_per_tick = gpu->profile->tick_ns;
  return FG_TIMER_READY;
}

static void wait_idle(void *self) {
  gpu_wait_until(gpu_submit(self));
}

static void keep(void *self) {
  (void)self;
}

fg_timer simulated_vulkan_timer(gpu_model *gpu) {
  return (fg_timer){
      .self = gpu,
      .valid_bits = 64,
      .reserve = reserve,
      .free_batch = free_batch,
      .stamp = stamp,
      .read = read_batch,
      .wait_idle = wait_idle,
      .destroy = keep,
      .stamp_serial = stamp_serial,
      .drain = drain,
      .begin_batch = begin_batch,
      .end_batch = end_batch,
  };
}

static void issue(void *self, const fg_load *load) {
  bool draws = load->kind == FG_LOAD_DRAW;
  double least = draws ? 1 : FG_LOAD_GROUP_SIZE;
  double threads = load->rows ? (double)load->rows * FG_LOAD_WIDTH : least;
  for (int unit = 0; unit < load->units; unit++) {
    if (!draws) gpu_record(self, (gpu_command){.kind = GPU_DRAIN}); // all write the same buffer
    gpu_record(self, (gpu_command){draws ? GPU_DRAW : GPU_DISPATCH, .threads = threads,
                                   .steps = LOAD_STEPS, .loops = load->loops});
  }
}

fg_loads simulated_vulkan_loads(gpu_model *gpu) {
  return (fg_loads){
      .self = gpu, .has_draws = true, .has_compute = true, .issue = issue, .destroy = keep};
}
