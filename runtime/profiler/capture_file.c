#include "profiler/capture_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PATH_SIZE = 4096 };

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static SRWLOCK mutex = SRWLOCK_INIT;
#define LOCK() AcquireSRWLockExclusive(&mutex)
#define UNLOCK() ReleaseSRWLockExclusive(&mutex)
#define PROCESS_ID() ((long)GetCurrentProcessId())

// Paths are UTF-8 in between, since the narrow functions lose what the code page lacks.
static const char *read_variable(const char *name) {
  static char text[4 * MAX_PATH_SIZE];
  WCHAR wide_name[32], value[MAX_PATH_SIZE];
  MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, FG_COUNT(wide_name));
  DWORD length = GetEnvironmentVariableW(wide_name, value, MAX_PATH_SIZE);
  if (length == 0 || length >= MAX_PATH_SIZE) return NULL;
  return WideCharToMultiByte(CP_UTF8, 0, value, -1, text, sizeof text, NULL, NULL) ? text : NULL;
}

static FILE *create(const char *path) {
  WCHAR wide[MAX_PATH_SIZE];
  MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, MAX_PATH_SIZE);
  return _wfopen(wide, L"wbN");
}

#else

#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
#define LOCK() pthread_mutex_lock(&mutex)
#define UNLOCK() pthread_mutex_unlock(&mutex)
#define PROCESS_ID() ((long)getpid())

static const char *read_variable(const char *name) {
#ifdef __GLIBC__
  return secure_getenv(name); // or the user of a setgid game could have it overwrite any file
#else
  return getenv(name);
#endif
}

static FILE *create(const char *path) {
  return fopen(path, "wbe");
}

#endif

// The file stays open to the end of the process: a later profiler adds to it.
static struct {
  FILE *file;
  bool tried, is_pipe;
  long process; // that opened it: a forked child must not write
  uint32_t sources;
  char path[MAX_PATH_SIZE];
} capture;

// The variable's owner asked for a file, and the engine may never look at an error.
static void report_write_error(void) {
  fprintf(stderr, "framegate: cannot write %s: %s\n", capture.path, strerror(errno));
}

static bool write_locked(const void *bytes, size_t size) {
  if (!capture.file || capture.process != PROCESS_ID()) return false;
  if (fwrite(bytes, 1, size, capture.file) == size && fflush(capture.file) == 0) return true;
  if (!capture.is_pipe) report_write_error();
  fclose(capture.file);
  capture.file = NULL;
  return false;
}

// In a capture's name, "%p" stands for the process's id.
static bool expand_path(const char *pattern) {
  const char *mark = capture.is_pipe ? NULL : strstr(pattern, "%p");
  int length = mark ? snprintf(capture.path, MAX_PATH_SIZE, "%.*s%ld%s", (int)(mark - pattern),
                               pattern, capture.process, mark + 2)
                    : snprintf(capture.path, MAX_PATH_SIZE, "%s", pattern);
  if (length >= MAX_PATH_SIZE) errno = ENAMETOOLONG;
  return length < MAX_PATH_SIZE;
}

static void open_locked(bool allow_pipe, bool allow_capture) {
  const char *pattern = allow_pipe ? read_variable("FRAMEGATE_PIPE") : NULL;
  capture.is_pipe = pattern != NULL;
  if (!pattern && allow_capture) pattern = read_variable("FRAMEGATE_CAPTURE");
  if (!pattern || !*pattern) return;
  capture.tried = true;
  capture.process = PROCESS_ID();
  capture.file = expand_path(pattern) ? create(capture.path) : NULL;
  if (!capture.file) report_write_error();

  fg_stream_writer start = {0};
  if (fg_stream_put_start(&start)) write_locked(start.bytes.items, start.bytes.count);
  free(start.bytes.items);
}

bool fg_capture_join(bool allow_pipe, bool allow_capture, uint32_t *source) {
  LOCK();
  if (!capture.tried) open_locked(allow_pipe, allow_capture);
  bool joined = capture.file && capture.sources < FG_STREAM_MAX_SOURCES;
  if (joined) *source = capture.sources++;
  UNLOCK();
  return joined;
}

bool fg_capture_write(const void *bytes, size_t size) {
  LOCK();
  bool written = write_locked(bytes, size);
  UNLOCK();
  return written;
}
