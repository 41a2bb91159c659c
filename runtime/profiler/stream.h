// The frame stream: how frames leave a process, for the runner or for a capture file.
//
// Numbers are little-endian; f64 is IEEE 754; text is a u16 length and that many bytes. Times are
// nanoseconds. A stream is "FRAMEGAT", a u32 version, and records. A record is a u32 type, a u32
// source, a u32 size, and that many bytes. A source is one profiler; the records of several may
// alternate. Readers skip types and trailing bytes that they do not know, and metrics go by name,
// so the version rises only for a change that would make an old reader wrong.
//
//   SOURCE       text api, renderer, vendor, version; u8 boundary mode, flags; u32 width, height;
//                u8 count, and the names of the counters; the same for the gauges;
//                f64 error of one section by its own timer check, or 0 (release 0.1.0 lacks it)
//   SECTION      u32 parent, text name. Sections are numbered from 1 in this order; 0 is the frame
//   FRAME        u32 index; u64 began; u8 drop reason. Unless dropped: an f64 for each gauge;
//                u32 count of boundaries, each f64 gpu, u64 cpu, u64 cpu_net; u32 count of spans,
//                each u32 section, parent, begin, end, and a u64 for each counter. Then, if any
//                span is a pass: u32 count, each u32 span, description
//   MEMORY       u64 time; u8 count of figures, each text adapter, segment; u64 usage, budget.
//                A whole reading, which holds for the source's frames from the next one on
//   WARNING      text
//   UNAVAILABLE  text metric, reason: why some frames, or all, have no figure for it
//   CALLS        u32 index of a frame still to come; u16 count, each text name, u64 time, count
//   HINT         text: how far a program has got, for when no frame follows. Needs no SOURCE.
//                The text "other primitives" says that it draws points, lines or pixels
//   LOST         the device is gone
//   END          the source has ended in good order
//   DEVICE       16 bytes: the UUID of the source's device, where its driver gives one
//   QUESTION     text renderer, version: which boundary mode should this Vulkan device use? Needs
//                no SOURCE. The runner answers with one byte: the mode, or 255 if it cannot tell
//   STOPPED      u32 index: the source has stopped before that frame's present, and awaits RESUME.
//                Its first one comes before any frame, with the index before its first
//   PICTURE      u32 index of a frame still to come; text name, empty for the frame's own; text why
//                there is none; u32 width, height; three bytes for each pixel, the top row first
//   DESCRIPTION  fields, each "key=value" and a zero byte; a key may repeat. They are numbered from
//                1 in this order. Of a shader: hash, label, uniform. Of a pass: kind ("pass" or
//                "dispatch"), label, width, height, samples, format, shader (a description's
//                number)
//   ACCOUNT      u32 index of the frame from whose end it holds; u32 number, parent; text name;
//                u64 bytes, peak, resources. These form the tree of memory_accounts.h
//   API_ERROR    u32 index of the frame, or 0 before the first; text message. Needs no SOURCE
//   DRAW         u32 index of a frame still to come; fields, as above: section (its path), kind
//                ("draw" or "dispatch"), label, shader (a SHADER's number), gpu, triangles,
//                fragments. Or a `problem` alone: why that frame's list is not complete. Or a
//                `boundary` alone: the time that no work at all would be given
//   SHADER       u32 0; fields: number, label, and for each stage its text ("fragment=...") and its
//                file ("fragment_file=...")
//   EXPERIMENT   u32 index of a frame still to come; fields: section, numbers ("CALLS KINDS
//                CHANGED") and problem, as inject/experiments.h has them
//   PIPELINE     u32 0; fields: number, label, description (radv/description.h). Or u32 index of a
//                frame still to come; fields: section, and the number of a pipeline that it uses
//
// The runner's commands go the other way on the socket. Each is a byte, and all but TURN then have
// a u32. Only a source that has sent STOPPED gets any but TURN.
//
//   TURN         draw one more frame
//   STOP_AT      the index of the frame to stop at, in place of the last one given
//   RESUME       the same, and it ends a stop
//   PICTURE      the index of a frame: send its picture
//   EXTRA        bits (inject/commands.h): what to do besides, from the next frame on
//
// What the runner puts in the environment of a program (a sender reads it):
//
//   FRAMEGATE_SOCKET    the name of a Unix stream socket in Linux's abstract namespace. Each
//                       profiler connects by itself, and sends a stream of its own. No descriptor
//                       is inherited, since wrapper scripts close and reuse them. Once a send
//                       fails, the runner has all that it wants
//   FRAMEGATE_PIPE      a path to write one stream to, for a process that cannot reach the
//                       socket: a Windows program under Wine. All its sources share that stream
//   FRAMEGATE_TIMER     "async", "serial" or "none": the boundary mode
//   FRAMEGATE_RENDERER  if set, that mode is only for OpenGL on this renderer; others use async
//   FRAMEGATE_ANSWERS   if set, the runner answers a QUESTION on the socket
//   FRAMEGATE_COMMANDS  if set, the runner answers STOPPED
//   FRAMEGATE_TURNS     if set, a source on the socket ends each frame by waiting for the GPU,
//                       sending that frame, and waiting for one byte. It says so in its flags
//   FRAMEGATE_MERGE     sections to merge: see merged_names.h
//   FRAMEGATE_DELIMITER, FRAMEGATE_GROUPS   for the preloaded library: see inject/settings.h
#pragma once

#include "profiler/paths.h"
#include "profiler/recorder.h"

#define FG_STREAM_MAGIC "FRAMEGAT"

enum {
  FG_STREAM_VERSION = 1,
  FG_STREAM_RECORD_HEAD = 12, // its type, source and size
  FG_STREAM_MAX_RECORD = 64 << 20,
  FG_STREAM_MAX_TEXT = 1023, // a writer cuts longer text
  FG_STREAM_MAX_LIST = 255,  // of counters, gauges and memory figures
  FG_STREAM_MAX_SOURCES = 65536,
  FG_STREAM_UUID_SIZE = 16,
};

typedef enum fg_stream_type {
  FG_STREAM_SOURCE = 1,
  FG_STREAM_SECTION,
  FG_STREAM_FRAME,
  FG_STREAM_MEMORY,
  FG_STREAM_WARNING,
  FG_STREAM_UNAVAILABLE,
  FG_STREAM_CALLS,
  FG_STREAM_HINT,
  FG_STREAM_LOST,
  FG_STREAM_END,
  FG_STREAM_DEVICE,
  FG_STREAM_QUESTION,
  FG_STREAM_STOPPED,
  FG_STREAM_PICTURE,
  FG_STREAM_DESCRIPTION,
  FG_STREAM_ACCOUNT,
  FG_STREAM_API_ERROR,
  FG_STREAM_DRAW,
  FG_STREAM_SHADER,
  FG_STREAM_EXPERIMENT,
  FG_STREAM_PIPELINE,
} fg_stream_type;

enum {
  FG_COMMAND_TURN = 1,
  FG_COMMAND_STOP_AT,
  FG_COMMAND_RESUME,
  FG_COMMAND_PICTURE,
  FG_COMMAND_EXTRA,
};

enum {
  FG_SOURCE_TAKES_TURNS = 1,
  FG_SOURCE_PRELOADED = 2,     // its frames are of the preloaded library's making
  FG_SOURCE_TIMER_CHECKED = 4, // it chose its mode by a timer check of its own
  FG_SOURCE_OVERLAPS = 8,      // that check saw small draws run side by side
};

typedef struct fg_stream_source {
  const char *api;                         // "gl", "gles", "vulkan" or "d3d11"
  const char *renderer, *vendor, *version; // NULL is empty
  fg_boundary_mode mode;
  unsigned flags;
  uint32_t width, height;    // 0 if not known
  uint32_t counters, gauges; // a bit for each fg_counter and fg_gauge that it measures
  double timer_error;        // 0 if not known; NAN from a writer that is too old to say
} fg_stream_source;

typedef struct fg_stream_memory {
  const char *adapter, *segment;
  uint64_t usage, budget; // the budget may be FG_UNKNOWN
} fg_stream_memory;

enum { FG_MAX_HEAPS = 16 }; // Vulkan's own limit

typedef struct fg_stream_heap {
  uint64_t usage, budget;
  bool local;
} fg_stream_heap;

typedef struct fg_stream_call {
  const char *name;
  uint64_t nanoseconds, count;
} fg_stream_call;

typedef struct fg_stream_picture {
  const char *name, *problem; // NULL is empty
  uint32_t width, height;     // 0 if there is a problem
  const uint8_t *rgb;
} fg_stream_picture;

typedef struct fg_stream_field {
  const char *key, *value; // left out if the value is NULL or empty
} fg_stream_field;

typedef struct fg_stream_account {
  uint32_t number, parent;
  const char *name;
  uint64_t bytes, peak, resources;
} fg_stream_account;

// Encodes one source's records. Zero is a writer for source 0. The caller sends `bytes`, sets their
// count to 0, and in the end frees them. They always hold whole records: one for which there is no
// memory, or which is past the limit, is left out, and its function returns false.
typedef struct fg_stream_writer {
  FG_ARRAY(unsigned char) bytes;
  uint32_t source; // unique within its stream

  uint32_t counters, gauges, sections_sent, descriptions_sent, accounts_sent;
  bool failed;
} fg_stream_writer;

// The magic and the version: once for each stream, before any record.
bool fg_stream_put_start(fg_stream_writer *writer);
// Once for each source, before its other records.
bool fg_stream_put_source(fg_stream_writer *writer, const fg_stream_source *source);
bool fg_stream_put_device(fg_stream_writer *writer, const uint8_t uuid[FG_STREAM_UUID_SIZE]);
// Also sends the sections that `paths` has gained. A frame too large for a record goes as dropped.
bool fg_stream_put_frame(fg_stream_writer *writer, const fg_paths *paths, const fg_record *record);
bool fg_stream_put_memory(fg_stream_writer *writer, uint64_t time, const fg_stream_memory *figures,
                          size_t count);
// The same, for an adapter's numbered heaps.
bool fg_stream_put_heaps(fg_stream_writer *writer, uint64_t time, const char *adapter,
                         const fg_stream_heap *heaps, size_t count);
bool fg_stream_put_unavailable(fg_stream_writer *writer, const char *metric, const char *reason);
bool fg_stream_put_question(fg_stream_writer *writer, const char *renderer, const char *version);
bool fg_stream_put_api_error(fg_stream_writer *writer, uint32_t index, const char *message);
bool fg_stream_put_calls(fg_stream_writer *writer, uint32_t index, const fg_stream_call *calls,
                         size_t count);
bool fg_stream_put_stopped(fg_stream_writer *writer, uint32_t index);
bool fg_stream_put_picture(fg_stream_writer *writer, uint32_t index,
                           const fg_stream_picture *picture);
bool fg_stream_put_description(fg_stream_writer *writer, const char *fields, size_t size);
bool fg_stream_put_account(fg_stream_writer *writer, uint32_t index,
                           const fg_stream_account *account);
// DRAW, SHADER, EXPERIMENT and PIPELINE.
bool fg_stream_put_fields(fg_stream_writer *writer, fg_stream_type type, uint32_t index,
                          const fg_stream_field *fields, size_t count);
// WARNING and HINT with their text; LOST and END with NULL.
bool fg_stream_put_note(fg_stream_writer *writer, fg_stream_type type, const char *text);
