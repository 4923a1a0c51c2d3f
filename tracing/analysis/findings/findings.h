/* What is worth changing about a run, and how. */
#ifndef LANEWAY_FINDINGS_H
#define LANEWAY_FINDINGS_H

#include "tracing/analysis/report/measures.h"

struct lw_finding {
    const char *name; /* for scripts, such as "slow_link" */
    const char *title;
    int64_t lost;                /* how much shorter the run could be */
    struct lw_interval interval; /* where most of that lies */
    char *evidence, *cure;
};

/* The costliest comes first. */
struct lw_findings {
    LW_ARRAY(struct lw_finding) list;
};

/* Only what costs a tenth of the working period or more, so that a healthy run has none. */
void lw_find(struct lw_findings *findings, const struct lw_measures *measures);
void lw_findings_free(struct lw_findings *findings);

#endif
