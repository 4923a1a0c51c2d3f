#include "tracing/analysis/accounting/table.h"

void lw_table_add(struct lw_entry **table, struct lw_entry *entry, int64_t id)
{
    entry->id = id;
    HASH_ADD(hh, *table, id, sizeof id, entry);
}

void *lw_table_find(struct lw_entry *table, int64_t id)
{
    struct lw_entry *entry;
    HASH_FIND(hh, table, &id, sizeof id, entry);
    return entry;
}

void lw_table_remove(struct lw_entry **table, struct lw_entry *entry)
{
    HASH_DELETE(hh, *table, entry);
}

void *lw_table_take(struct lw_entry **table)
{
    struct lw_entry *entry = *table;
    if (entry)
        lw_table_remove(table, entry);
    return entry;
}
