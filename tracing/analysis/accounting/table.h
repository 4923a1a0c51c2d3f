/* Things found by their id. An entry is the first member of its thing, and NULL is an empty table. */
#ifndef LANEWAY_TABLE_H
#define LANEWAY_TABLE_H

#include <stdint.h>

/* Ids are consecutive, so they spread well as they are. */
#define HASH_FUNCTION(key, length, hash) ((hash) = (unsigned)*(const int64_t *)(key))
#include <uthash.h>

struct lw_entry {
    int64_t id;
    UT_hash_handle hh;
};

void lw_table_add(struct lw_entry **table, struct lw_entry *entry, int64_t id);
void *lw_table_find(struct lw_entry *table, int64_t id);
void lw_table_remove(struct lw_entry **table, struct lw_entry *entry);
/* Removes and returns the oldest entry, or NULL. */
void *lw_table_take(struct lw_entry **table);

#endif
