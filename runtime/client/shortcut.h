/* Tells the communication thread that a CPU task's outputs can leave, as soon as the kernel returns. StarPU
 * grants the same only when it has retired the task, several microseconds later. */
#ifndef LANEWAY_SHORTCUT_H
#define LANEWAY_SHORTCUT_H

#include "runtime/support/mailbox.h"

#include <stdint.h>

/* Before a task is submitted. A ticket of 0, given when too many are open, leads nowhere. */
uint64_t lw_shortcut_open(void);

/* The letter turns up when the ticket's kernel returns, or never if it already has. */
void lw_shortcut_follow(uint64_t ticket, struct lw_letter *letter);
struct lw_letter *lw_shortcut_collect(void);

/* The one call for the lane's thread. */
void lw_shortcut_close(uint64_t ticket);

#endif
