/* What every use of the OTF2 library needs: its errors as ours, and an archive to write. */
#ifndef LANEWAY_TRACING_STORE_ARCHIVE_LIBRARY_H
#define LANEWAY_TRACING_STORE_ARCHIVE_LIBRARY_H

#include <otf2/otf2.h>
#include <stdbool.h>

#define LW_EVENT_CHUNK_SIZE OTF2_CHUNK_SIZE_MIN

/* Keeps the library from printing its errors, and forgets this thread's earlier ones. */
void lw_otf2_begin(void);
/* Whether any call has failed since then. The library does not pass all its errors up to the caller. */
bool lw_otf2_failed(void);
/* 0, or the first of those errors. */
int lw_otf2_result(void);

/* A new archive in `directory`, whose definitions are at most `largest_definition` bytes each. Each of its
 * writers takes little memory, however much it writes. */
OTF2_Archive *lw_otf2_create(const char *directory, size_t largest_definition);

#endif
