// Pipes, local sockets and files in memory, and waiting for any of them to be readable.
// No descriptor made here is inherited by a child, unless fg_process_start hands it over.
// As in all of os/, a call that fails returns false, NULL or -1, and leaves the cause in errno.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { FG_CLOSED = -1, FG_MAX_WAITED = 1024, FG_SOCKET_NAME_SIZE = 108 };

// Closes it unless it is FG_CLOSED, and sets it to that. errno stays as it was.
void fg_descriptor_close(int *descriptor);

// Takes over a descriptor that the parent process passed down. -1 if there is no such descriptor.
int fg_descriptor_adopt(int number);

int fg_descriptor_open(const char *path);

// Takes or changes an advisory lock on a file or a folder, which lasts until the descriptor is
// closed. It never blocks: errno is EWOULDBLOCK if another's lock is in the way.
bool fg_descriptor_try_lock(int descriptor, bool exclusive);

// Blocks for the next bytes, and returns how many came. 0 is the end, or an error.
size_t fg_descriptor_read(int descriptor, void *bytes, size_t room);

// Writes all the bytes to a socket. A reader that has gone is a failure, and raises no SIGPIPE.
bool fg_descriptor_send(int descriptor, const void *bytes, size_t size);

// Writes as many of the bytes as the reader takes within `seconds`, and returns how many, or -1.
// The descriptor stays blocking, since other processes share that setting.
ssize_t fg_descriptor_write(int descriptor, const void *bytes, size_t size, double seconds);

// Waits until one of at most FG_MAX_WAITED descriptors can be read or has reached its end, and
// marks those in `ready`. A signal ends the wait early. FG_CLOSED is never ready.
void fg_descriptor_wait(const int *descriptors, bool *ready, size_t count, double seconds);

// ends[0] reads what ends[1] writes.
bool fg_pipe_open(int ends[2]);

bool fg_socket_pair_open(int ends[2]);

// A listening socket. The kernel chooses its name, in the abstract namespace.
int fg_socket_listen(char name[FG_SOCKET_NAME_SIZE]);

// The next waiting connection, and the process that made it. It never blocks. An abstract name has
// no permissions, so connections of other users are closed here.
int fg_socket_accept(int listener, pid_t *peer);

// A file with no path, which starts with these bytes. `name` shows only in /proc.
int fg_memory_file_open(const char *name, const void *bytes, size_t size);

// Gives the file this size, and maps it so that other processes see what is written.
void *fg_memory_file_map(int descriptor, size_t size);

// Copies the first `size` bytes. False if the file is shorter.
bool fg_memory_file_read(int descriptor, void *bytes, size_t size);

// The columns of a terminal, or 0 if the descriptor is something else.
int fg_terminal_width(int descriptor);
