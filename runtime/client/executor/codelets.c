#include "runtime/client/executor/codelets.h"

#include "common/array.h"
#include "common/error.h"
#include "common/memory.h"

static struct {
    LW_ARRAY(struct lw_client_codelet *) by_id;
    bool warned[2]; /* of a kernel that is missing, and of one from another build */
} codelets;

/* An outdated copy of the program cannot be told from a build that is meant to differ, so the user is warned,
 * once. */
static void warn_of_build(const struct lw_site *site, const struct lw_function_name *name,
                          const char *codelet, enum lw_verdict verdict)
{
    bool found = verdict == LW_ELIGIBLE;
    if (!*name->build_id || codelets.warned[found])
        return;
    char *modules = lw_modules_list();
    codelets.warned[found] = !lw_modules_include(modules, name->build_id);
    free(modules);
    if (codelets.warned[found])
        lw_warn("rank %d on %s lacks the server's build of %s, %s of codelet \"%s\"%s", site->network.rank,
                site->host_name, *name->module ? name->module : "the program",
                found ? "and runs its own version" : "and has no version", codelet,
                found ? "" : ", so it gets no such tasks");
}

void lw_client_codelets_define(const struct lw_site *site, const struct lw_definition *definition,
                               struct lw_events *events)
{
    struct lw_client_codelet *codelet = lw_allocate(1, sizeof *codelet);
    codelet->starpu.nbuffers = STARPU_VARIABLE_NBUFFERS;
    codelet->starpu.name = lw_format("%s", definition->name);
    for (int kind = 0; kind < LW_KINDS; kind++) {
        if (!(definition->kinds & 1U << kind))
            continue;
        enum lw_verdict verdict = lw_function_find(&definition->functions[kind], &codelet->functions[kind]);
        if (!(definition->asked & 1U << kind))
            continue;
        warn_of_build(site, &definition->functions[kind], definition->name, verdict);
        lw_events_add(events, &LW_EVENT(ELIGIBILITY, eligibility, site->network.rank,
                                        .codelet = definition->codelet, .kind = kind, .verdict = verdict)
                                   .header);
    }
    codelet->starpu.cpu_funcs[0] = codelet->functions[LW_CPU];
    codelet->starpu.cuda_funcs[0] = codelet->functions[LW_CUDA];
    *LW_APPEND(codelets.by_id) = codelet;
}

struct lw_client_codelet *lw_client_codelets_find(int id)
{
    return codelets.by_id.at[id];
}

void lw_client_codelets_free(void)
{
    for (size_t i = 0; i < codelets.by_id.count; i++) {
        free((char *)codelets.by_id.at[i]->starpu.name);
        free(codelets.by_id.at[i]);
    }
    free(codelets.by_id.at);
    memset(&codelets, 0, sizeof codelets);
}
