#include "runtime/server/engine/early_return.h"

#include "common/time.h"
#include "runtime/server/engine/in_place.h"
#include "runtime/server/engine/moves.h"

#include <utlist.h>

static const int MOST_TRANSFERS = 4;
/* A program that has waited for its last task often goes on at once, and its next task must not find a
 * transfer in the way. */
static const int64_t GRACE_TIME = 200 * LW_MICROSECOND;
/* This many bytes may be wasted, and as many more as were of use. */
static const int64_t FIRST_CREDIT = INT64_C(32) << 20;

/* A packed handle would be unpacked on the server's thread, and a CPU lane's result in place is home already.
 */
static bool is_result(const struct lw_engine *engine, const struct lw_datum *datum)
{
    return datum->facts.may_go_home && datum->facts.shape.layout != LW_PACKED && !datum->lock.admitted &&
           !datum->activity.running && !datum->activity.server_transfers && datum->copies.count &&
           !lw_copies_held(&datum->copies, LW_SERVER_NODE) && !datum->home.users &&
           (datum->home.is_behind || lw_in_place_holder(engine, datum, LW_SERVER_NODE) == LW_NO_NODE);
}

void lw_early_return_consider(struct lw_engine *engine, struct lw_datum *datum)
{
    if (datum->early.state != LW_EARLY_NOT || engine->early.wasted > FIRST_CREDIT ||
        !is_result(engine, datum))
        return;
    datum->early.state = LW_EARLY_LISTED;
    engine->early.listed_at = engine->now;
    DL_APPEND2(engine->early.results, datum, early.prev, early.next);
}

static void unlist(struct lw_engine *engine, struct lw_datum *datum)
{
    if (datum->early.state == LW_EARLY_LISTED)
        DL_DELETE2(engine->early.results, datum, early.prev, early.next);
    datum->early.state = LW_EARLY_NOT;
}

void lw_early_return_start_some(struct lw_engine *engine)
{
    if (!engine->window.tasks && engine->now - engine->early.listed_at < GRACE_TIME)
        return;
    for (struct lw_datum *datum;
         engine->early.transfers < MOST_TRANSFERS && (datum = engine->early.results);) {
        unlist(engine, datum);
        if (engine->early.wasted > FIRST_CREDIT || !is_result(engine, datum))
            continue;
        lw_move_to_home(engine, datum, LW_PURPOSE_EARLY);
        engine->early.transfers++;
        datum->early.state = LW_EARLY_SENT;
    }
}

void lw_early_return_judge(struct lw_engine *engine, struct lw_datum *datum, bool was_right)
{
    if (datum->early.state == LW_EARLY_SENT)
        engine->early.wasted += was_right ? -datum->facts.bytes : datum->facts.bytes;
    unlist(engine, datum);
}
