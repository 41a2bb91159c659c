#include "library/capture.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PATH = 4096 };

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static SRWLOCK mutex = SRWLOCK_INIT;
#define LOCK() AcquireSRWLockExclusive(&mutex)
#define UNLOCK() ReleaseSRWLockExclusive(&mutex)
#define PROCESS_ID() ((long)GetCurrentProcessId())

// Paths are UTF-8 in between, since the narrow functions lose what the code page lacks.
static const char *read_variable(const char *name) {
  static char text[4 * MOST_PATH];
  WCHAR wide_name[32], value[MOST_PATH];
  MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, FG_COUNT(wide_name));
  DWORD length = GetEnvironmentVariableW(wide_name, value, MOST_PATH);
  if (length == 0 || length >= MOST_PATH) return NULL;
  return WideCharToMultiByte(CP_UTF8, 0, value, -1, text, sizeof text, NULL, NULL) ? text : NULL;
}

static FILE *create(const char *path) {
  WCHAR wide[MOST_PATH];
  MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, MOST_PATH);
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
  char path[MOST_PATH];
} capture;

// The variable's owner asked for a file, and the engine may never look at an error.
static void complain(void) {
  fprintf(stderr, "framegate: cannot write %s: %s\n", capture.path, strerror(errno));
}

static bool write_locked(const void *bytes, size_t size) {
  if (!capture.file || capture.process != PROCESS_ID()) return false;
  if (fwrite(bytes, 1, size, capture.file) == size && fflush(capture.file) == 0) return true;
  if (!capture.is_pipe) complain();
  fclose(capture.file);
  capture.file = NULL;
  return false;
}

static bool expand_path(const char *pattern) {
  const char *mark = capture.is_pipe ? NULL : strstr(pattern, "%p");
  int length = mark ? snprintf(capture.path, MOST_PATH, "%.*s%ld%s", (int)(mark - pattern), pattern,
                               capture.process, mark + 2)
                    : snprintf(capture.path, MOST_PATH, "%s", pattern);
  if (length >= MOST_PATH) errno = ENAMETOOLONG;
  return length < MOST_PATH;
}

static void open_locked(bool pipe) {
  const char *pattern = pipe ? read_variable("FRAMEGATE_PIPE") : NULL;
  capture.is_pipe = pattern != NULL;
  if (!pattern) pattern = read_variable("FRAMEGATE_CAPTURE");
  if (!pattern || !*pattern) return;
  capture.tried = true;
  capture.process = PROCESS_ID();
  capture.file = expand_path(pattern) ? create(capture.path) : NULL;
  if (!capture.file) complain();

  fg_stream_writer start = {0};
  if (fg_stream_put_start(&start)) write_locked(start.bytes.items, start.bytes.count);
  free(start.bytes.items);
}

bool fg_capture_join(bool pipe, uint32_t *source) {
  LOCK();
  if (!capture.tried) open_locked(pipe);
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
