#include "tracing/analysis/accounting/histogram.h"

#include "tracing/analysis/accounting/times.h"

#include <math.h>

static int bucket_of(int64_t value)
{
    if (value < LW_HISTOGRAM_STEPS)
        return (int)value;
    int shift = __builtin_clzll(LW_HISTOGRAM_STEPS) - __builtin_clzll((uint64_t)value);
    return (int)lw_earlier((int64_t)shift * LW_HISTOGRAM_STEPS + (value >> shift), LW_HISTOGRAM_BUCKETS - 1);
}

void lw_histogram_add(struct lw_histogram *histogram, int64_t value)
{
    value = lw_later(value, 0);
    histogram->minimum = histogram->count ? lw_earlier(histogram->minimum, value) : value;
    histogram->maximum = lw_later(histogram->maximum, value);
    histogram->count++;
    histogram->sum += value;
    int bucket = bucket_of(value);
    histogram->buckets[bucket].count++;
    histogram->buckets[bucket].sum += value;
}

void lw_histogram_merge(struct lw_histogram *sum, const struct lw_histogram *part)
{
    if (!part->count)
        return;
    sum->minimum = sum->count ? lw_earlier(sum->minimum, part->minimum) : part->minimum;
    sum->maximum = lw_later(sum->maximum, part->maximum);
    sum->count += part->count;
    sum->sum += part->sum;
    for (int bucket = 0; bucket < LW_HISTOGRAM_BUCKETS; bucket++) {
        sum->buckets[bucket].count += part->buckets[bucket].count;
        sum->buckets[bucket].sum += part->buckets[bucket].sum;
    }
}

int64_t lw_histogram_quantile(const struct lw_histogram *histogram, double fraction)
{
    int64_t left = lw_later(1, (int64_t)ceil(fraction * (double)histogram->count));
    for (int bucket = 0; bucket < LW_HISTOGRAM_BUCKETS; bucket++) {
        left -= histogram->buckets[bucket].count;
        if (left <= 0)
            return histogram->buckets[bucket].sum / histogram->buckets[bucket].count;
    }
    return histogram->maximum;
}
