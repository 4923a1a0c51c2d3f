/* Turns a journal's events into steps (steps.h), and hands those to a sorter. */
#ifndef LANEWAY_TRACING_STORE_ARCHIVE_WRITE_TRANSLATOR_H
#define LANEWAY_TRACING_STORE_ARCHIVE_WRITE_TRANSLATOR_H

#include "tracing/store/archive/write/layout.h"
#include "tracing/store/archive/write/steps.h"
#include "tracing/store/sort/sorter.h"

struct lw_translator;

struct lw_translator *lw_translator_new(struct lw_archive_layout *layout, struct lw_sorter *sorter,
                                        struct lw_tally *tally);
void lw_translate(struct lw_translator *translator, const struct lw_event *event);
/* Adds the steps of unfinished work. */
void lw_translator_finish(struct lw_translator *translator);
void lw_translator_free(struct lw_translator *translator);

#endif
