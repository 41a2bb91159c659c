// Files and folders, by path. A call that fails returns false or NULL, and leaves the cause in
// errno. Where libc already has the whole answer in one call (chdir, realpath), use that.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum fg_file_kind { FG_FILE_REGULAR, FG_FILE_FOLDER, FG_FILE_OTHER } fg_file_kind;

typedef struct fg_file_info {
  fg_file_kind kind;
  int64_t inode, size;
  int64_t modified_seconds, modified_nanoseconds;
} fg_file_info;

// It follows links.
bool fg_file_inspect(const char *path, fg_file_info *info);

// Flushes a file all the way to the disk, where a full one may first show.
bool fg_file_sync(FILE *file);

// Swaps the names of two files in one step. Some file systems, such as NFS, cannot.
bool fg_file_exchange(const char *first, const char *second);

// A folder whose names are being read. Closing NULL does nothing.
typedef struct fg_folder fg_folder;
fg_folder *fg_folder_open(const char *path);
void fg_folder_close(fg_folder *folder);

// The next name other than "." and "..", or NULL at the end. It is valid until the next call.
const char *fg_folder_next(fg_folder *folder);

// It also succeeds if the path is already taken.
bool fg_folder_make(const char *path);

// Makes $TMPDIR/PREFIX.lockedXXXXXX, which only this user can enter, and gives its real path.
bool fg_folder_make_temporary(const char *prefix, char path[PATH_MAX]);

// Removes as much as it can of a folder and all that is in it. Links are removed, never followed.
bool fg_folder_remove(const char *path);
