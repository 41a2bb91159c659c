// Finished frames as the trees that callers read, and the queue in which they wait for a poll.
#pragma once

#include "framegate/framegate.h"
#include "profiler/paths.h"
#include "profiler/record.h"

enum { FG_MAX_UNREAD = 64 };

typedef struct fg_frame_slot fg_frame_slot;

// Zero is the empty queue.
typedef struct fg_frame_queue {
  fg_frame_slot *owned, *spare, *oldest, *newest;
  size_t waiting;
  uint64_t discarded;
} fg_frame_queue;

// Queues a copy of the record. `dropped` is NULL for a measured frame. If the queue is full, its
// oldest frame gives way; if memory runs out, this one does.
void fg_frame_queue_add(fg_frame_queue *queue, const fg_record *record, const fg_paths *paths,
                        uint64_t index, const char *dropped);
const fg_frame *fg_frame_queue_take(fg_frame_queue *queue);
// False if `frame` is not one that this queue has lent out.
bool fg_frame_queue_give_back(fg_frame_queue *queue, const fg_frame *frame);
void fg_frame_queue_free(fg_frame_queue *queue);
