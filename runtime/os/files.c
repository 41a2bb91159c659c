#include "os/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_OPEN_FOLDERS = 32 };

static fg_file_kind kind_of(mode_t mode) {
  if (S_ISREG(mode)) return FG_FILE_REGULAR;
  return S_ISDIR(mode) ? FG_FILE_FOLDER : FG_FILE_OTHER;
}

bool fg_file_inspect(const char *path, fg_file_info *info) {
  struct stat status;
  if (stat(path, &status) != 0) return false;
  *info = (fg_file_info){.kind = kind_of(status.st_mode),
                         .inode = (int64_t)status.st_ino,
                         .size = status.st_size,
                         .modified_seconds = status.st_mtim.tv_sec,
                         .modified_nanoseconds = status.st_mtim.tv_nsec};
  return true;
}

bool fg_file_sync(FILE *file) {
  if (fflush(file) != 0) return false;
  return fsync(fileno(file)) == 0 || errno == EINVAL; // a pipe or a terminal has no disk
}

bool fg_file_exchange(const char *first, const char *second) {
  return renameat2(AT_FDCWD, first, AT_FDCWD, second, RENAME_EXCHANGE) == 0;
}

fg_folder *fg_folder_open(const char *path) {
  return (fg_folder *)opendir(path);
}

void fg_folder_close(fg_folder *folder) {
  if (folder) closedir((DIR *)folder);
}

const char *fg_folder_next(fg_folder *folder) {
  const struct dirent *entry;
  while ((entry = readdir((DIR *)folder)))
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) return entry->d_name;
  return NULL;
}

bool fg_folder_make(const char *path) {
  return mkdir(path, 0777) == 0 || errno == EEXIST;
}

bool fg_folder_make_temporary(const char *prefix, char path[PATH_MAX]) {
  const char *given = getenv("TMPDIR");
  char parent[PATH_MAX];
  if (!realpath(given && *given ? given : "/tmp", parent)) return false;
  if (strcmp(parent, "/") == 0) parent[0] = 0;
  // By "locked", util/files.lua knows the folders that are abandoned if nobody holds their lock.
  if (snprintf(path, PATH_MAX, "%s/%s.lockedXXXXXX", parent, prefix) >= PATH_MAX) {
    errno = ENAMETOOLONG;
    return false;
  }
  return mkdtemp(path) != NULL;
}

// A failure does not stop the walk. It shows at the end, as a top folder that is not empty.
static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
  (void)status;
  (void)type;
  int result = remove(path);
  return place->level == 0 ? result : 0;
}

bool fg_folder_remove(const char *path) {
  return nftw(path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0;
}
