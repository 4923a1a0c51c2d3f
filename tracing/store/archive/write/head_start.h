/* Translates a journal while its run goes on, so that less of the conversion is left for the end. Its threads
 * give way to all others. All ranks must read one clock, since the times of another can be placed only once
 * its later exchanges are known. */
#ifndef LANEWAY_TRACING_STORE_ARCHIVE_WRITE_HEAD_START_H
#define LANEWAY_TRACING_STORE_ARCHIVE_WRITE_HEAD_START_H

struct lw_head_start;
struct lw_translation;

/* NULL if it cannot begin, which costs only time. The other functions take that too. */
struct lw_head_start *lw_head_start_begin(const char *run);
/* The journal has grown. */
void lw_head_start_wake(struct lw_head_start *head_start);
/* Frees the head start, and returns the translation as far as it has come. */
struct lw_translation *lw_head_start_end(struct lw_head_start *head_start);

#endif
