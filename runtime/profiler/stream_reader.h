// Reads a frame stream as its bytes arrive. It trusts none of them, and yields whole records only.
#pragma once

#include "profiler/stream.h"

// What it points to lasts until the reader's next call.
typedef struct fg_stream_event {
  fg_stream_type type;
  uint32_t source;
  fg_stream_source about;         // SOURCE; for QUESTION, its renderer and version
  const uint8_t *uuid;            // DEVICE
  fg_record *record;              // FRAME. Counters that it lacks are FG_UNKNOWN, and gauges NAN
  const char *text, *metric;      // WARNING, HINT, UNAVAILABLE and API_ERROR
  uint64_t time;                  // MEMORY
  const fg_stream_memory *memory; // MEMORY
  uint32_t index;                 // of a frame, in the records that have one
  fg_stream_picture picture;      // PICTURE
  const fg_stream_call *calls;    // CALLS
  size_t count;                   // of either list
  const char *fields;             // DESCRIPTION and those with fields, of `count` bytes
  fg_stream_account account;      // ACCOUNT, which also has an `index`
} fg_stream_event;

typedef enum fg_stream_result {
  FG_STREAM_EVENT,
  FG_STREAM_STARVED, // no whole record is left
  FG_STREAM_BROKEN,  // and it stays so
} fg_stream_result;

typedef struct fg_stream_reader fg_stream_reader;

// The sections of all sources go into `paths`, which several readers may share, and which frames
// refer to. It must outlive the reader.
fg_stream_reader *fg_stream_reader_create(fg_paths *paths);
void fg_stream_reader_destroy(fg_stream_reader *reader);

// False if memory runs out.
bool fg_stream_feed(fg_stream_reader *reader, const void *bytes, size_t size);
fg_stream_result fg_stream_next(fg_stream_reader *reader, fg_stream_event *event, fg_error *error);

// The bytes that have been fed but not read. At the end of a stream, any mean that it was cut.
size_t fg_stream_unread(const fg_stream_reader *reader);
