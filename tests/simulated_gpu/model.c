#include "model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "base/clock.h"

// All are estimates. The wide GPU's are for an RTX 4090, and the narrow one's for an integrated
// GPU.
static const gpu_profile PROFILES[] = {
    {"wide", .step_ns = 13, .steps_per_ns = 5000, .tick_ns = 32},
    {"narrow", .step_ns = 20, .steps_per_ns = 100, .tick_ns = 80},
    {"tiled", .step_ns = 25, .steps_per_ns = 100, .tick_ns = 52, .tiled = true},
    {"compute_batch", .step_ns = 20, .steps_per_ns = 200, .tick_ns = 52, .compute_batch = true},
    {"ramping", .step_ns = 13, .steps_per_ns = 2500, .tick_ns = 10, .ramps = true},
    {"coarse", .step_ns = 13, .steps_per_ns = 5000, .tick_ns = 1000},
};

// On the CPU.
static const double RECORD_NS = 500, SUBMIT_CALL_NS = 5000, WAKE_UP_NS = 15000;
// On the GPU.
static const double SUBMIT_NS = 15000, COMMAND_NS = 100, DRAIN_NS = 1000, PASS_NS = 8000;

// The clock of a GPU that ramps.
static const double IDLE_SPEED = 0.25, THROTTLED_SPEED = 0.85;
static const double GOVERNOR_NS = 10e6, RAMP_NS = 150e6, IDLE_AFTER_NS = 100e6;
static const double THROTTLE_EVERY_NS = 400e6, THROTTLE_NS = 100e6;

static _Noreturn void refuse(const char *variable, const char *problem) {
  fprintf(stderr, "%s %s\n", variable, problem);
  exit(2);
}

void gpu_open(gpu_model *gpu) {
  const char *name = getenv("SIMULATED_GPU"), *truth = getenv("SIMULATED_GPU_TRUTH");
  for (size_t i = 0; name && i < sizeof PROFILES / sizeof *PROFILES; i++)
    if (strcmp(name, PROFILES[i].name) == 0) gpu->profile = &PROFILES[i];
  if (!gpu->profile)
    refuse("SIMULATED_GPU", "must be wide, narrow, tiled, compute_batch, ramping or coarse");
  if (truth) gpu->truth = fopen(truth, "ae");
  if (truth && !gpu->truth) refuse("SIMULATED_GPU_TRUTH", "names a file that cannot be written");
  prctl(PR_SET_TIMERSLACK, 1); // an interrupt has none
}

static void spin_until(double time) {
  while ((double)fg_now() < time)
    continue;
}

void gpu_wait_until(double time) {
  double left = time - (double)fg_now();
  if (left <= 0) return;
  fg_sleep((uint64_t)left);
  spin_until(time + WAKE_UP_NS);
}

// The share of its full clock at which the GPU runs at that time.
static double speed_at(const gpu_model *gpu, double time) {
  if (!gpu->profile->ramps) return 1;
  double active = floor((time - gpu->active_since) / GOVERNOR_NS) * GOVERNOR_NS;
  if (active < RAMP_NS) return IDLE_SPEED + (1 - IDLE_SPEED) * active / RAMP_NS;
  bool throttled = fmod(active, THROTTLE_EVERY_NS) >= THROTTLE_EVERY_NS - THROTTLE_NS;
  return throttled ? THROTTLED_SPEED : 1;
}

static void launch(gpu_pipeline *pipeline, const gpu_profile *profile, const gpu_command *work,
                   double speed) {
  double steps = (double)work->steps + work->loops;
  double latency = steps * profile->step_ns / speed;
  double start = pipeline->next_start;
  pipeline->cursor =
      fmax(pipeline->cursor, start) + work->threads * steps / profile->steps_per_ns / speed;
  pipeline->end = fmax(pipeline->end, fmax(start + latency, pipeline->cursor));
  // Threads start in order, so the next command's follow the last of these.
  pipeline->next_start = fmax(start + COMMAND_NS, pipeline->cursor - latency);
}

// Waits for all work, and then for `duration`.
static void drain(gpu_pipeline *pipeline, double duration) {
  pipeline->next_start = pipeline->end = fmax(pipeline->next_start, pipeline->end) + duration;
}

static void run_deferred(gpu_engine *engine, const gpu_profile *profile) {
  if (engine->deferred.end == 0) return;
  drain(&engine->running, engine->deferred.end + (profile->tiled ? PASS_NS : 0));
  engine->deferred = (gpu_pipeline){0};
}

static void execute(gpu_engine *engine, const gpu_profile *profile, const gpu_command *command,
                    double speed) {
  switch (command->kind) {
  case GPU_DRAW:
    launch(profile->tiled ? &engine->deferred : &engine->running, profile, command, speed);
    if (profile->tiled) drain(&engine->running, COMMAND_NS); // to sort it into tiles
    break;
  case GPU_DISPATCH:
    if (profile->tiled) run_deferred(engine, profile);
    launch(profile->compute_batch ? &engine->deferred : &engine->running, profile, command, speed);
    break;
  case GPU_DRAIN:
  case GPU_BARRIER:
    if (profile->tiled || command->kind == GPU_BARRIER) run_deferred(engine, profile);
    drain(&engine->deferred, 0);
    drain(&engine->running, DRAIN_NS / speed);
    break;
  case GPU_SERIAL_STAMP:
    run_deferred(engine, profile);
    drain(&engine->running, DRAIN_NS / speed);
    *command->stamp = (gpu_stamp){true, engine->running.end};
    drain(&engine->running, DRAIN_NS / speed);
    break;
  case GPU_STAMP:
    engine->running.next_start += COMMAND_NS;
    *command->stamp = (gpu_stamp){true, fmax(engine->running.next_start, engine->running.end)};
    break;
  }
}

static void track_truth(gpu_model *gpu, const gpu_command *command, double speed) {
  if (!command->stamp) {
    execute(&gpu->alone, gpu->profile, command, speed);
    if (command->threads > 0) gpu->last_loops = command->loops;
    return;
  }
  run_deferred(&gpu->alone, gpu->profile);
  if (gpu->last_loops) fprintf(gpu->truth, "%d %.0f\n", gpu->last_loops, gpu->alone.running.end);
  gpu->alone = (gpu_engine){0};
  gpu->last_loops = 0;
}

double gpu_submit(gpu_model *gpu) {
  gpu_pipeline *running = &gpu->engine.running;
  if (gpu->queued == 0) return running->end;
  double called = (double)fg_now();
  if (called - running->end > IDLE_AFTER_NS) gpu->active_since = called;
  running->next_start = fmax(running->end, called + SUBMIT_NS);
  for (size_t i = 0; i < gpu->queued; i++) {
    double speed = speed_at(gpu, running->next_start);
    execute(&gpu->engine, gpu->profile, &gpu->queue[i], speed);
    if (gpu->truth) track_truth(gpu, &gpu->queue[i], speed);
  }
  gpu->queued = 0;
  run_deferred(&gpu->engine, gpu->profile);
  drain(running, 0);
  if (gpu->truth) fflush(gpu->truth);
  spin_until(called + SUBMIT_CALL_NS);
  return running->end;
}

void gpu_record(gpu_model *gpu, gpu_command command) {
  if (gpu->queued == GPU_QUEUE_SIZE) gpu_submit(gpu);
  if (command.stamp) command.stamp->submitted = false;
  gpu->queue[gpu->queued++] = command;
  spin_until((double)fg_now() + RECORD_NS);
}

bool gpu_stamp_is_ready(const gpu_stamp *stamp) {
  return stamp->submitted && stamp->written <= (double)fg_now();
}

uint64_t gpu_stamp_ticks(const gpu_model *gpu, const gpu_stamp *stamp) {
  return (uint64_t)(stamp->written / gpu->profile->tick_ns);
}
