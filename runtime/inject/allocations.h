// The bytes in a program's live resources, by kind and label: the `memory` metric. It knows no
// graphics API, and any thread may call it.
#pragma once

#include "profiler/stream.h"

// One resource's share. Zero is none.
typedef struct fg_allocation {
  uint32_t account;
  size_t bytes;
} fg_allocation;

// Replaces what the resource had. `kind` is such as "texture", and `label` must not be empty.
void fg_allocation_set(fg_allocation *allocation, const char *kind, const char *label,
                       size_t bytes);
void fg_allocation_free(fg_allocation *allocation);

// One that several objects use, and that counts until the last has released it.
typedef struct fg_shared_allocation fg_shared_allocation;

// Takes the allocation over, and leaves it empty. NULL if memory runs out.
fg_shared_allocation *fg_allocation_share(fg_allocation *allocation);
// These two add and drop a reference. They take NULL, and the first returns its argument.
fg_shared_allocation *fg_shared_allocation_keep(fg_shared_allocation *shared);
void fg_shared_allocation_release(fg_shared_allocation *shared);

// A resource's size cannot be known, and so the total cannot either. `reason` is static text.
void fg_allocations_spoil(const char *reason);

// At the end of frame `index`: writes the accounts that have changed, and returns the highest total
// since the last call, or NAN. With no writer, it only starts the next frame's figure.
double fg_allocations_end_frame(fg_stream_writer *writer, uint32_t index);
