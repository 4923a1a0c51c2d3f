/* Work on files, and on whole trees of them. */
#ifndef LANEWAY_FILES_H
#define LANEWAY_FILES_H

#include <stddef.h>

int lw_write_all(int file, const void *bytes, size_t size);

/* Follows no links. What cannot be removed stays. */
void lw_remove_tree(const char *path);

/* Returns once everything under `path` is on the disk. */
int lw_sync_tree(const char *path);

/* $TMPDIR, or else /tmp. */
const char *lw_temporary_directory(void);

#endif
