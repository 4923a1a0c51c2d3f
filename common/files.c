#include "common/files.h"

#include "common/error.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    OPEN_DIRECTORIES = 4
};

int lw_write_all(int file, const void *bytes, size_t size)
{
    for (size_t written = 0; written < size;) {
        errno = ENOSPC;
        ssize_t count = write(file, (const char *)bytes + written, size - written);
        if (count > 0)
            written += (size_t)count;
        else if (errno != EINTR)
            return lw_fail(errno, "%s", strerror(errno));
    }
    return 0;
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)type, (void)place;
    /* The space of a file that is still open comes back only if it is emptied. */
    if (S_ISREG(facts->st_mode) && facts->st_nlink == 1)
        (void)!truncate(path, 0);
    remove(path);
    return 0;
}

void lw_remove_tree(const char *path)
{
    nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}

static int start_writing(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts, (void)place;
    int file = type == FTW_F ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file >= 0) {
        sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
        close(file);
    }
    return 0;
}

static int sync_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts, (void)type, (void)place;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    /* EINVAL: this file system does not sync directories. */
    int error = file < 0 || (fsync(file) != 0 && errno != EINVAL) ? errno : 0;
    if (file >= 0)
        close(file);
    return error;
}

int lw_sync_tree(const char *path)
{
    /* With all files under way, the file system commits once rather than once for each. */
    nftw(path, start_writing, OPEN_DIRECTORIES, FTW_PHYS);
    int error = nftw(path, sync_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
    if (error < 0)
        error = errno;
    return error ? lw_fail(error, "%s", strerror(error)) : 0;
}

const char *lw_temporary_directory(void)
{
    const char *directory = getenv("TMPDIR");
    return directory && *directory ? directory : P_tmpdir;
}
