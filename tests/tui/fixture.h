/* A snapshot of a synthetic run in mid-course, made without any file. */
#ifndef LANEWAY_TUI_FIXTURE_H
#define LANEWAY_TUI_FIXTURE_H

#include "tests/analysis/synthetic.h"
#include "tui/snapshot/history.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

struct fixture {
    struct lw_history *history;
    struct lw_snapshot snapshot;
    int64_t until;
};

/* Start-up takes 50 ms, and then each lane has a hundred tasks of 1 ms. */
struct synthetic fixture_settings(int clients, int lanes);

/* With NULL settings there is no run yet. */
struct fixture *fixture_new(const struct synthetic *settings, int64_t until);
/* Takes the snapshot again, at a later time. `status` may be NULL. */
void fixture_look(struct fixture *fixture, int64_t time, const struct lw_status *status);
void fixture_free(struct fixture *fixture);

#endif
