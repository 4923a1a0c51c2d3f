/* The cluster's lanes as StarPU's workers. */
#ifndef LANEWAY_WORKERS_H
#define LANEWAY_WORKERS_H

/* Forgets what was learnt of the lanes in this run. */
void lw_workers_clear(void);

#endif
