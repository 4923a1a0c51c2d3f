/* What the program's side knows of each StarPU handle: its state after all the calls made so far. */
#ifndef LANEWAY_HANDLES_H
#define LANEWAY_HANDLES_H

#include "runtime/api/front.h"

struct lw_handle {
    starpu_data_handle_t starpu;
    struct lw_datum *datum;
    uint32_t version;
    bool written;
    bool away; /* a task wrote it last, so the program's memory is out of date */
    /* The acquires that have returned and await their release: some that read, or one that writes. */
    int holds;
    unsigned held_mode;
    uint32_t held_version;
    struct lw_use *use; /* by the task that is being submitted */
    UT_hash_handle hh;
};

/* These need the front's lock. The only StarPU calls made under it are getters, which run no callback. */

/* NULL if Laneway has not met the handle. */
struct lw_handle *lw_handles_find(starpu_data_handle_t starpu);
/* Finds the handle, or takes it on. */
int lw_handles_admit(starpu_data_handle_t starpu, struct lw_handle **handle);
/* Fills in the use, and moves the handle on to the state that it leaves. */
void lw_handles_use(struct lw_handle *handle, unsigned mode, struct lw_use *use);
void lw_handles_release(struct lw_handle *handle);
/* Forgets the handle. The operation returned, not yet handed over, will free its copies. */
struct lw_operation *lw_handles_remove(struct lw_handle *handle, unsigned mode);

/* For shutdown: releases what the program still holds; then drops every handle. Both warn of it. */
void lw_handles_release_all(void);
void lw_handles_remove_all(void);

/* lw_mode's bits, or an error for a mode that Laneway lacks. Needs no lock. */
int lw_mode_of(enum starpu_data_access_mode mode);

#endif
