/* The cluster's lanes as StarPU's workers. */
#ifndef LANEWAY_WORKERS_H
#define LANEWAY_WORKERS_H

#include "runtime/api/front.h"

/* NULL, with a sentence, unless the program can use this lane. */
const struct lw_cluster *lw_workers_cluster_with(int lane);

/* Forgets what was learnt of the lanes in this run. */
void lw_workers_clear(void);

#endif
