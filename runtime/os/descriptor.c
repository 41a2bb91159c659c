#include "os/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/clock.h"

enum { DEFAULT_TERMINAL_WIDTH = 80 };

void fg_descriptor_close(int *descriptor) {
  int cause = errno;
  if (*descriptor != FG_CLOSED) close(*descriptor);
  *descriptor = FG_CLOSED;
  errno = cause;
}

int fg_descriptor_adopt(int number) {
  return fcntl(number, F_SETFD, FD_CLOEXEC) == 0 ? number : FG_CLOSED;
}

int fg_descriptor_open(const char *path) {
  return open(path, O_RDONLY | O_CLOEXEC);
}

bool fg_descriptor_try_lock(int descriptor, bool exclusive) {
  return flock(descriptor, (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0;
}

size_t fg_descriptor_read(int descriptor, void *bytes, size_t room) {
  ssize_t size;
  do
    size = read(descriptor, bytes, room);
  while (size < 0 && errno == EINTR);
  return size > 0 ? (size_t)size : 0;
}

bool fg_descriptor_send(int descriptor, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t sent = send(descriptor, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) done += (size_t)sent;
  }
  return true;
}

ssize_t fg_descriptor_write(int descriptor, const void *bytes, size_t size, double seconds) {
  uint64_t began = fg_now();
  size_t done = 0;
  while (done < size) {
    struct pollfd watched = {.fd = descriptor, .events = POLLOUT};
    double milliseconds = seconds * 1000 - (double)(fg_now() - began) / 1e6;
    if (poll(&watched, 1, (int)fmin(fmax(milliseconds, 0), INT_MAX)) <= 0) break;
    // A pipe that is ready has room for PIPE_BUF bytes, and might block on more.
    size_t piece = size - done < PIPE_BUF ? size - done : PIPE_BUF;
    ssize_t written = write(descriptor, (const char *)bytes + done, piece);
    if (written < 0) return errno == EINTR || errno == EAGAIN ? (ssize_t)done : -1;
    done += (size_t)written;
  }
  return (ssize_t)done;
}

void fg_descriptor_wait(const int *descriptors, bool *ready, size_t count, double seconds) {
  struct pollfd watched[FG_MAX_WAITED];
  for (size_t i = 0; i < count; i++)
    watched[i] = (struct pollfd){.fd = descriptors[i], .events = POLLIN};
  double milliseconds = fmin(fmax(seconds * 1000, 0), INT_MAX);
  poll(watched, count, (int)milliseconds);
  for (size_t i = 0; i < count; i++)
    ready[i] = watched[i].revents != 0;
}

bool fg_pipe_open(int ends[2]) {
  return pipe2(ends, O_CLOEXEC) == 0;
}

bool fg_socket_pair_open(int ends[2]) {
  return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
}

int fg_socket_listen(char name[FG_SOCKET_NAME_SIZE]) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  socklen_t size = sizeof address;
  int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (listener < 0) return FG_CLOSED;
  // Binding to an address with no name in it makes the kernel choose one.
  if (bind(listener, (struct sockaddr *)&address, sizeof(sa_family_t)) != 0 ||
      listen(listener, SOMAXCONN) != 0 ||
      getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
    fg_descriptor_close(&listener);
    return FG_CLOSED;
  }
  // An abstract name starts with a zero byte, and has none at its end.
  size_t length = size - offsetof(struct sockaddr_un, sun_path) - 1;
  memcpy(name, address.sun_path + 1, length);
  name[length] = 0;
  return listener;
}

int fg_socket_accept(int listener, pid_t *peer) {
  int connection;
  while ((connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0) {
    struct ucred credentials;
    socklen_t size = sizeof credentials;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &credentials, &size) == 0 &&
        credentials.uid == geteuid()) {
      *peer = credentials.pid;
      return connection;
    }
    close(connection);
  }
  return FG_CLOSED;
}

int fg_memory_file_open(const char *name, const void *bytes, size_t size) {
  int file = memfd_create(name, MFD_CLOEXEC);
  if (file >= 0 && size > 0 && write(file, bytes, size) != (ssize_t)size)
    fg_descriptor_close(&file);
  return file;
}

void *fg_memory_file_map(int descriptor, size_t size) {
  if (ftruncate(descriptor, (off_t)size) != 0) return NULL;
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

bool fg_memory_file_read(int descriptor, void *bytes, size_t size) {
  return pread(descriptor, bytes, size, 0) == (ssize_t)size;
}

int fg_terminal_width(int descriptor) {
  struct winsize size;
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col ? size.ws_col : DEFAULT_TERMINAL_WIDTH;
}
