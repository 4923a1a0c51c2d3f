#include "runtime/discovery/peak.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int operations_per_cycle(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512f") ? 64 : __builtin_cpu_supports("fma") ? 32 : 8;
#else
    return 0;
#endif
}

/* The first number on the first line that starts with `label`, or 0. */
static double read_figure(const char *path, const char *label)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    double figure = 0;
    for (char line[256]; !(figure > 0) && fgets(line, sizeof line, file);)
        if (strncmp(line, label, strlen(label)) == 0)
            figure = (double)strtol(line + strcspn(line, "0123456789"), NULL, 10);
    fclose(file);
    return figure;
}

double lw_core_peak_flops(void)
{
    /* A virtual machine states only its nominal rate. */
    double hertz = 1e3 * read_figure("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", "");
    return operations_per_cycle() * (hertz > 0 ? hertz : 1e6 * read_figure("/proc/cpuinfo", "cpu MHz"));
}
