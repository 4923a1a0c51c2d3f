/* The codelets that the server has defined, with this process's functions for them. */
#ifndef LANEWAY_CLIENT_EXECUTOR_CODELETS_H
#define LANEWAY_CLIENT_EXECUTOR_CODELETS_H

#include "runtime/discovery/site.h"
#include "runtime/protocol/commands.h"

#include <starpu.h>

struct lw_client_codelet {
    lw_function functions[LW_KINDS];
    struct starpu_codelet starpu; /* what a kernel finds in its task */
    int64_t gpu_time;             /* of its latest task on a CUDA lane, or 0 */
};

/* Finds the codelet's functions, and adds the ELIGIBILITY events that the server asked for. */
void lw_client_codelets_define(const struct lw_site *site, const struct lw_definition *definition,
                               struct lw_events *events);
struct lw_client_codelet *lw_client_codelets_find(int id);
void lw_client_codelets_free(void);

#endif
