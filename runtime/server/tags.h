/* MPI tags for transfers. They count up and wrap around, passing over those still in use, and stay below
 * 16,384 or four times the most that were ever in use at once. */
#ifndef LANEWAY_TAGS_H
#define LANEWAY_TAGS_H

#include <stdbool.h>

/* Zero has none in use. */
struct lw_tags {
    bool *taken;
    int range, in_use, next;
};

int lw_tags_take(struct lw_tags *tags);
void lw_tags_give_back(struct lw_tags *tags, int tag);
void lw_tags_free(struct lw_tags *tags);

#endif
