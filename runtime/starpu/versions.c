#include "runtime/starpu/versions.h"

#define IS_1_4 (STARPU_MAJOR_VERSION > 1 || STARPU_MINOR_VERSION >= 4)

void lw_starpu_disable_other_workers(struct starpu_conf *conf)
{
    conf->nopencl = 0;
    conf->nmpi_ms = 0;
#if IS_1_4
    conf->nhip = 0;
    conf->nmax_fpga = 0;
    conf->ntcpip_ms = 0;
#else
    conf->nmic = 0;
#endif
}

bool lw_starpu_is_mode(int argument)
{
    return argument > 0 && argument < 1 << STARPU_MODE_SHIFT;
}

bool lw_starpu_skip_argument(int argument, va_list *arguments)
{
#if IS_1_4
    if (argument == STARPU_TASK_FILE) {
        (void)va_arg(*arguments, const char *);
        return true;
    }
    if (argument == STARPU_TASK_LINE) {
        (void)va_arg(*arguments, int);
        return true;
    }
#endif
    (void)argument, (void)arguments;
    return false;
}

const char *lw_starpu_newer_feature(const struct starpu_task *task)
{
#if IS_1_4
    if (task->epilogue_callback_func)
        return "an epilogue callback";
    if (task->cl->callback_func)
        return "a callback in its codelet";
    if (task->transaction)
        return "a transaction";
#endif
    (void)task;
    return NULL;
}
