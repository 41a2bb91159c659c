#include "profiler/runner_socket.h"

#ifdef __linux__

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static int connect_to(const char *name) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  size_t length = strlen(name);
  if (length >= sizeof address.sun_path) return -1;
  memcpy(address.sun_path + 1, name, length);
  socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length);
  int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  while (connection >= 0 && connect(connection, (struct sockaddr *)&address, size) != 0) {
    if (errno == EINTR) continue;
    close(connection);
    return -1;
  }
  return connection;
}

void fg_runner_connect(fg_runner_socket *runner) {
  int saved_errno = errno;
  const char *name = getenv("FRAMEGATE_SOCKET");
  int descriptor = name ? connect_to(name) : -1;
  errno = saved_errno;
  *runner = (fg_runner_socket){0};
  if (descriptor < 0) return;
  *runner = (fg_runner_socket){.open = true,
                               .takes_turns = getenv("FRAMEGATE_TURNS") != NULL,
                               .descriptor = descriptor,
                               .process = getpid()};
  fg_stream_writer start = {0};
  if (fg_stream_put_start(&start))
    fg_runner_send(runner, start.bytes.items, start.bytes.count);
  else
    fg_runner_disconnect(runner);
  free(start.bytes.items);
}

void fg_runner_disconnect(fg_runner_socket *runner) {
  int saved_errno = errno;
  if (runner->open) close(runner->descriptor);
  *runner = (fg_runner_socket){0};
  errno = saved_errno;
}

void fg_runner_send(fg_runner_socket *runner, const unsigned char *bytes, size_t size) {
  int saved_errno = errno;
  if (runner->open && runner->process != getpid()) fg_runner_disconnect(runner);
  for (size_t done = 0; runner->open && done < size;) {
    ssize_t sent = send(runner->descriptor, bytes + done, size - done, MSG_NOSIGNAL);
    if (sent > 0) done += (size_t)sent;
    if (sent < 0 && errno != EINTR) fg_runner_disconnect(runner);
  }
  errno = saved_errno;
}

int fg_runner_receive(const fg_runner_socket *runner) {
  if (!runner->open) return -1;
  int saved_errno = errno;
  unsigned char byte;
  ssize_t received;
  do
    received = recv(runner->descriptor, &byte, 1, 0);
  while (received < 0 && errno == EINTR);
  errno = saved_errno;
  return received == 1 ? byte : -1;
}

bool fg_runner_has_input(const fg_runner_socket *runner) {
  int saved_errno = errno;
  unsigned char byte;
  bool has_input = runner->open && recv(runner->descriptor, &byte, 1, MSG_PEEK | MSG_DONTWAIT) >= 0;
  errno = saved_errno;
  return has_input;
}

#else // the socket never opens

bool fg_runner_has_input(const fg_runner_socket *runner) {
  (void)runner;
  return false;
}

void fg_runner_connect(fg_runner_socket *runner) {
  *runner = (fg_runner_socket){0};
}

void fg_runner_disconnect(fg_runner_socket *runner) {
  (void)runner;
}

void fg_runner_send(fg_runner_socket *runner, const unsigned char *bytes, size_t size) {
  (void)runner, (void)bytes, (void)size;
}

int fg_runner_receive(const fg_runner_socket *runner) {
  (void)runner;
  return -1;
}

#endif

void fg_runner_await_turn(fg_runner_socket *runner) {
  if (runner->takes_turns && fg_runner_receive(runner) < 0) fg_runner_disconnect(runner);
}
