/* A file that appears whole or not at all. */
#ifndef LANEWAY_ANALYSIS_OUTPUT_H
#define LANEWAY_ANALYSIS_OUTPUT_H

#include <stdio.h>

/* Calls `write`, which returns 0 or an error, and then puts its output in place of `path`. "-" is stdout, and
 * anything else that is no plain file is written directly. */
int lw_write_whole(const char *path, int (*write)(FILE *file, const void *context), const void *context);

#endif
