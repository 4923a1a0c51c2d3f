#include "runtime/discovery/share.h"

#include <sys/param.h>

static struct lw_share deal(int total, int takers, int position)
{
    int each = total / takers;
    int extra = total % takers;
    return (struct lw_share){position * each + MIN(position, extra), each + (position < extra)};
}

struct lw_share lw_share_gpus(int total, struct lw_company company, int wanted)
{
    if (company.position < 0 || !total)
        return (struct lw_share){0, 0};
    struct lw_share share = deal(total, company.clients, company.position);
    if (wanted < 0)
        return share;
    if (wanted * company.clients <= total)
        return (struct lw_share){share.first, wanted};
    return (struct lw_share){company.position * wanted % total, MIN(wanted, total)};
}

/* One core for the server's communication thread, and one for the program's. */
static int server_cores(int total, struct lw_company company)
{
    if (!company.server)
        return 0;
    if (!company.clients)
        return total;
    int rest = total - company.server_lanes;
    int own = rest >= 3 * company.clients + 2 ? 2 : rest > 2 * company.clients && rest >= 4;
    return MAX(MIN(company.server_lanes + own, total - company.clients), 0);
}

struct lw_share lw_share_cores(int total, struct lw_company company)
{
    int reserved = server_cores(total, company);
    if (company.position < 0)
        return (struct lw_share){0, reserved};
    if (company.clients > total)
        return (struct lw_share){company.position % total, 1};
    struct lw_share share = deal(total - reserved, company.clients, company.position);
    share.first += reserved;
    return share;
}

int lw_share_cpu_lanes(int cores, int cuda_lanes)
{
    return MAX(cores - cuda_lanes - (cores >= 3), cuda_lanes ? 0 : 1);
}
