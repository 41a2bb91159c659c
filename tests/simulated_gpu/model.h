// A model of a GPU, which knows how long work truly takes. It is no measurement of any hardware.
//
// Commands wait in a queue until they are submitted. A draw ends at the later of its start plus
// its latency, and a cursor that moves at the GPU's throughput, so small draws run side by side. A
// timestamp is written when earlier work has ended, and holds nothing back. Waits take real time.
//
// Times are nanoseconds, on the clock of fg_now.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct gpu_profile {
  const char *name;
  double step_ns;      // of one shader step that needs the one before it
  double steps_per_ns; // over all threads
  double tick_ns;
  bool tiled;         // draws run when their pass ends, after the timestamps inside it
  bool compute_batch; // dispatches run when the submission ends, after all its timestamps
  bool ramps;         // the clock starts low, rises while there is work, and then throttles
} gpu_profile;

typedef struct gpu_stamp {
  bool submitted;
  double written;
} gpu_stamp;

typedef enum gpu_command_kind {
  GPU_DRAW,
  GPU_DISPATCH,
  GPU_DRAIN,   // later work waits for earlier work of the same batch
  GPU_BARRIER, // later work waits for all earlier work
  GPU_STAMP,
  GPU_SERIAL_STAMP, // a timestamp between two barriers
} gpu_command_kind;

typedef struct gpu_command {
  gpu_command_kind kind;
  double threads;
  int steps, loops; // of each thread: outside loops, and inside them
  gpu_stamp *stamp;
} gpu_command;

typedef struct gpu_pipeline {
  double next_start; // the earliest for the next command
  double cursor;     // when the throughput of all work so far is used up
  double end;        // of all work so far
} gpu_pipeline;

typedef struct gpu_engine {
  gpu_pipeline running;
  gpu_pipeline deferred; // an open pass or a batch of compute, timed from 0
} gpu_engine;

enum { GPU_QUEUE_SIZE = 4096 }; // a full queue is submitted

typedef struct gpu_model {
  const gpu_profile *profile;
  gpu_command queue[GPU_QUEUE_SIZE];
  size_t queued;
  gpu_engine engine;
  double active_since;

  // The commands since the last timestamp, run by themselves on an idle GPU at the same clock.
  gpu_engine alone;
  int last_loops;
  // If set, gets "LOOPS NANOSECONDS" at each timestamp that follows a looping shader: the loops of
  // the last draw or dispatch, which name a section, and the time that `alone` took.
  FILE *truth;
} gpu_model;

// Takes the profile from SIMULATED_GPU and the file for `truth` from SIMULATED_GPU_TRUTH. Exits
// with a message if either is wrong.
void gpu_open(gpu_model *gpu);

void gpu_record(gpu_model *gpu, gpu_command command);
// Returns when the GPU will be idle. With nothing queued, it costs nothing.
double gpu_submit(gpu_model *gpu);
// Blocks the thread until the GPU has reached that time, as a wait for an interrupt does.
void gpu_wait_until(double time);

bool gpu_stamp_is_ready(const gpu_stamp *stamp);
uint64_t gpu_stamp_ticks(const gpu_model *gpu, const gpu_stamp *stamp);
