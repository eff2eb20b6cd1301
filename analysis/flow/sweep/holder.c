/* Which instructions hold each value number. Only those that no earlier one can replace are
 * listed, so 100,000 equal values in a row make a list of one. */
#include "analysis/flow/replacement.h"
#include "analysis/flow/sweep/sweep.h"

/* Holders in branches that have ended stay on a list; only so many are looked at. */
enum { MAX_HOLDERS_TRIED = 32 };
/* The table of holders grows by this many empty entries at a time. */
enum { HOLDERS_AHEAD = 64 };

static bool is_available(const Sweep *sweep, RecordRef holder, RecordRef user) {
    const Record *above = &sweep->records.items[holder], *below = &sweep->records.items[user];
    bool is_near = above->block == below->block;
    if (holder >= user || !(is_near || above->block == 1 ||
                            (!sweep->cfg->incomplete &&
                             dom_dominates(sweep->cfg->dominators, above->block, below->block))))
        return false;
    return !ir_is_duplicate(sweep->ir, ir_inst(sweep->ir, above->inst)->result) &&
           (is_near || !replacement_stays_in_block(sweep->ir, above->inst));
}

/* Passes over later holders, so that the answer is the same however far the sweep is, or was before
 * a rewind. */
static RecordRef holder_before(const Sweep *sweep, RecordRef end, NodeRef number) {
    RecordRef holder = number < sweep->holders.count ? sweep->holders.items[number] : 0;
    while (holder >= end && holder) {
        const Record *later = &sweep->records.items[holder];
        holder = later->skip >= end ? later->skip : later->link;
    }
    return holder;
}

void sweep_add_record(Sweep *sweep, InstRef inst) {
    RecordRef record = sweep->records.count;
    /* A forgotten holder leaves its list only when its place is needed. */
    NodeRef held = record < sweep->forgotten_end ? sweep->records.items[record].held : 0;
    if (held)
        sweep->holders.items[held] = holder_before(sweep, record, held);
    sweep->context->record_of.items[inst] = record;
    array_push(&sweep->records, (Record){.inst = inst, .block = sweep->block});
}

void sweep_hold(Sweep *sweep) {
    RecordRef user = sweep->records.count - 1;
    Record *record = &sweep->records.items[user];
    NodeRef number = node_at(&sweep->graph, record->node)->number;
    if (number >= sweep->holders.count)
        array_extend_to(&sweep->holders, sweep->graph.nodes.count + HOLDERS_AHEAD);
    RecordRef newest = holder_before(sweep, user, number);
    RecordRef holder = node_at(&sweep->graph, number)->is_arbitrary ? 0 : newest;
    for (unsigned tried = 0; holder && tried < MAX_HOLDERS_TRIED; tried++) {
        const Record *candidate = &sweep->records.items[holder];
        if (is_available(sweep, holder, user) &&
            replacement_by_twin(sweep->ir, candidate->inst, record->inst)) {
            record->link = holder;
            record->is_redundant = true;
            return;
        }
        holder = candidate->link;
    }
    record->link = record->skip = newest;
    record->held = number;
    /* Skipping to the last holder of a higher random rank makes the list a skip list. */
    while (record->skip && map_mix(0, record->skip) < map_mix(0, user))
        record->skip = sweep->records.items[record->skip].skip;
    sweep->holders.items[number] = user;
}

InstRef sweep_holder(const Sweep *sweep, RecordRef user, NodeRef number) {
    RecordRef holder = holder_before(sweep, user, number);
    for (unsigned tried = 0; holder && tried < MAX_HOLDERS_TRIED; tried++) {
        InstRef inst = sweep->records.items[holder].inst;
        if (is_available(sweep, holder, user) && !replacement_has_own_rounding(sweep->ir, inst))
            return inst;
        holder = sweep->records.items[holder].link;
    }
    return 0;
}
