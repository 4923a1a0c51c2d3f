#include "tracing/analysis/text/quantity.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Steps through the prefixes, of which there are `count`, until three digits suffice. */
static struct lw_quantity with_prefix(double value, const char *const *prefixes, int count, const char *unit,
                                      int whole_prefixes)
{
    int prefix = 0;
    for (; fabs(value) >= 999.5 && prefix + 1 < count; prefix++)
        value /= 1000;
    int decimals = (fabs(value) < 99.95) + (fabs(value) < 9.995);
    struct lw_quantity quantity;
    snprintf(quantity.text, sizeof quantity.text, "%.*f %s%s", prefix < whole_prefixes ? 0 : decimals, value,
             prefixes[prefix], unit);
    return quantity;
}

static const char *const large_prefixes[] = {"", "k", "M", "G", "T", "P", "E"};

enum {
    LARGE_PREFIXES = sizeof large_prefixes / sizeof *large_prefixes
};

struct lw_quantity lw_duration(int64_t nanoseconds)
{
    static const char *const prefixes[] = {"n", "u", "m", ""};
    return nanoseconds ? with_prefix((double)nanoseconds, prefixes, 4, "s", 1) : (struct lw_quantity){"0 s"};
}

struct lw_quantity lw_bytes(int64_t bytes)
{
    return with_prefix((double)bytes, large_prefixes, LARGE_PREFIXES, "B", 1);
}

struct lw_quantity lw_scaled(double value, const char *unit)
{
    return with_prefix(value, large_prefixes, LARGE_PREFIXES, unit, 0);
}

struct lw_quantity lw_count(int64_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    struct lw_quantity quantity = {{0}};
    char *out = quantity.text;
    for (int index = 0; index < length; index++) {
        if (index > (count < 0) && (length - index) % 3 == 0)
            *out++ = ',';
        *out++ = digits[index];
    }
    return quantity;
}

struct lw_quantity lw_percent(double fraction)
{
    struct lw_quantity quantity = {"<0.1%"};
    if (fraction <= 0 || fraction >= 0.0005)
        snprintf(quantity.text, sizeof quantity.text, "%.1f%%", 100 * fraction);
    return quantity;
}

const char *lw_plural(int64_t count)
{
    return count == 1 ? "" : "s";
}
