/* The life of an IR: one edit, with all that follows from it. */
#include "analysis/ir/store/store.h"

#include <assert.h>

static void free_changes(IrChanges *changes) {
    array_free(&changes->removed);
    array_free(&changes->added);
    array_free(&changes->regrouped);
    array_free(&changes->left_functions);
    array_free(&changes->reblocked);
    array_free(&changes->affected);
}

void ir_free(Ir *ir) {
    assert(!ir->pace->paused);
    IrStore *store = ir->store;
    free_changes(&store->changes);
    array_free(&store->parsed.operands);
    for (unsigned roster = 0; roster < ROSTER_COUNT; roster++)
        array_free(&store->rosters[roster]);
    map_free(&store->capabilities);
    array_free(&store->spare_insts);
    array_free(&store->spare_ids);
    array_free(&store->spare_types);
    pool_free(&store->operand_pool);
    pool_free(&store->name_pool);
    array_free(&store->names);
    array_free(&store->buckets);
    ARRAY_EACH (type, store->types)
        free(*type);
    array_free(&store->types);
    free(store);
    array_free(&ir->insts);
    array_free(&ir->operands);
    array_free(&ir->ids);
    free(ir->order.slots);
    text_free(ir->text);
    free(ir);
}

static void recycle_removed(Ir *ir) {
    IrStore *store = ir->store;
    ARRAY_EACH (ref, store->changes.removed) {
        const Inst *inst = ir_inst(ir, *ref);
        for (uint32_t i = 0; i < inst->operand_count; i++)
            if (ir_operands(ir, *ref)[i].form == FORM_ID)
                ids_recycle(ir, ir_operands(ir, *ref)[i].value);
        pool_give(&store->operand_pool, inst->operands, inst->operand_count);
        array_push(&store->spare_insts, *ref);
        pace_tick(ir->pace);
    }
    free_changes(&store->changes);
}

static void drop_removed(const Ir *ir, U32Array *insts) {
    uint32_t kept = 0;
    ARRAY_EACH (ref, *insts)
        if (!(ir_inst(ir, *ref)->flags & INST_REMOVED))
            insts->items[kept++] = *ref;
    insts->count = kept;
}

/* For instructions whose text is as it was, but whose reading depends on other text. */
static void read_again(Ir *ir, U32Array *insts) {
    drop_removed(ir, insts);
    ir_sort(ir, insts);
    ARRAY_EACH (ref, *insts) {
        if (ir_inst(ir, *ref)->flags & INST_REMOVED)
            continue;
        Span span = ir_span(ir, *ref);
        reparse(ir, span, span.end - span.start);
    }
    array_free(insts);
}

/* Settles the ids that removed and added instructions define, and returns them. */
static U32Array settle_definitions(Ir *ir) {
    const IrChanges *changes = &ir->store->changes;
    U32Array ids = {0};
    ARRAY_EACH (ref, changes->removed)
        array_push(&ids, ir_inst(ir, *ref)->result);
    ARRAY_EACH (ref, changes->added)
        array_push(&ids, ir_inst(ir, *ref)->result);
    array_sort_unique(&ids);
    ARRAY_EACH (id, ids)
        ids_settle(ir, *id);
    return ids;
}

static void collect_switches(const Ir *ir, IdRef selector, U32Array *readers) {
    IR_EACH_USE (use, ir, selector)
        if (ir_inst(ir, use->inst)->opcode == SpvOpSwitch && ir_arg_index(ir, use) == 0)
            array_push(readers, use->inst);
}

/* The constants, switches and extended instructions whose words the id says how to read. */
static void collect_readers(const Ir *ir, IdRef id, U32Array *readers) {
    collect_switches(ir, id, readers);
    IR_EACH_USE (use, ir, id) {
        pace_tick(ir->pace);
        const Inst *user = ir_inst(ir, use->inst);
        int32_t index = ir_arg_index(ir, use);
        if (index < 0 ? user->opcode == SpvOpConstant || user->opcode == SpvOpSpecConstant
                      : index == 0 && grammar_is_extended(user->opcode))
            array_push(readers, use->inst);
        if (index < 0 && ir_definition(ir, user->result) == use->inst)
            collect_switches(ir, user->result, readers);
    }
}

static void follow_up(Ir *ir) {
    U32Array pending = {0};
    ARRAY_EACH (ref, ir->store->rosters[ROSTER_OPEN_STRINGS])
        array_push(&pending, *ref);
    read_again(ir, &pending);

    U32Array ids = settle_definitions(ir);
    ARRAY_EACH (id, ids)
        collect_readers(ir, *id, &pending);
    array_free(&ids);
    if (pending.count) {
        read_again(ir, &pending);
        ids = settle_definitions(ir);
        array_free(&ids);
    }
    drop_removed(ir, &ir->store->changes.added);
    drop_removed(ir, &ir->store->changes.regrouped);
    drop_removed(ir, &ir->store->changes.reblocked);
}

/* A bit for each Roster. */
static unsigned rosters_of(const Inst *inst) {
    bool is_preamble = opcode_info(inst->opcode)->section < SECTION_SOURCES;
    return (inst->opcode == SpvOpFunction) << ROSTER_FUNCTIONS | is_preamble << ROSTER_PREAMBLE |
           (inst->flags & INST_OPEN_STRING ? 1 << ROSTER_OPEN_STRINGS : 0) |
           ir_may_hide_ids(inst) << ROSTER_HIDING_IDS |
           (inst->flags & INST_HOLE ? 1 << ROSTER_HOLES : 0);
}

static void update_rosters(Ir *ir) {
    IrStore *store = ir->store;
    unsigned changed = 0;
    ARRAY_EACH (ref, store->changes.removed)
        changed |= rosters_of(ir_inst(ir, *ref));
    ARRAY_EACH (ref, store->changes.added) {
        unsigned rosters = rosters_of(ir_inst(ir, *ref));
        changed |= rosters;
        for (unsigned roster = 0; rosters >> roster; roster++)
            if (rosters >> roster & 1)
                array_push(&store->rosters[roster], *ref);
    }
    for (unsigned roster = 0; roster < ROSTER_COUNT; roster++) {
        if (changed >> roster & 1) {
            drop_removed(ir, &store->rosters[roster]);
            ir_sort(ir, &store->rosters[roster]);
        }
    }
}

/* Leaves the text's gap after a line feed that lies outside every instruction. */
static void park_gap(Ir *ir, uint32_t offset) {
    for (;;) {
        offset = text_line_at(ir->text, offset).start;
        if (!offset)
            break;
        InstRef before = ir_at_offset(ir, offset - 1);
        if (before && ir_span(ir, before).end >= offset)
            offset = ir_span(ir, before).start;
        else if (text_byte(ir->text, offset - 1) != '\n')
            offset--;
        else
            break;
    }
    text_move_gap(ir->text, offset);
}

/* `old` is the span that has become `length` bytes of new text. */
static void catch_up(Ir *ir, Span old, uint32_t length) {
    bool was_empty = !ir_count(ir);
    reparse(ir, old, length);
    if (!was_empty)
        follow_up(ir);
    update_rosters(ir);
    park_gap(ir, old.start);
    affected_find(ir);
    type_rebuild(ir, &ir->store->changes.affected);
}

/* Room for what a disassembler's text of this length holds, so that growing copies little. */
static void reserve_for(Ir *ir, uint32_t bytes) {
    enum {
        MAX_FORESEEN = 16 << 20,
        BYTES_PER_INST = 32,
        BYTES_PER_OPERAND = 10,
        BYTES_PER_ID = 44
    };
    bytes = bytes < MAX_FORESEEN ? bytes : MAX_FORESEEN;
    array_reserve(&ir->insts, bytes / BYTES_PER_INST);
    array_reserve(&ir->operands, bytes / BYTES_PER_OPERAND);
    array_reserve(&ir->ids, bytes / BYTES_PER_ID);
}

Ir *ir_open(Text *text, Pacer *pacer) {
    Ir *ir = memory_zeroed(1, sizeof *ir);
    *ir = (Ir){.text = text, .store = memory_zeroed(1, sizeof *ir->store)};
    ir->pace = &ir->store->pace;
    ir->pace->pacer = pacer;
    reserve_for(ir, text_length(text));
    array_push(&ir->insts, (Inst){.opcode = OPCODE_UNKNOWN, .flags = INST_OPAQUE});
    array_extend_to(&ir->operands, 1);
    array_extend_to(&ir->ids, 1);
    array_extend_to(&ir->store->types, 1);
    array_extend_to(&ir->store->names, 1);
    array_extend_to(&ir->store->buckets, 64);
    catch_up(ir, (Span){0}, text_length(text));
    return ir;
}

const IrChanges *ir_edit(Ir *ir, Span span, Str replacement) {
    assert(!ir->pace->paused);
    recycle_removed(ir);
    text_replace(ir->text, span, replacement);
    catch_up(ir, span, (uint32_t)replacement.length);
    return &ir->store->changes;
}

Redefinition ir_redefinition(const Ir *ir, const IrChanges *changes) {
    if (changes->removed.count != 1 || changes->added.count != 1)
        return (Redefinition){0};
    Redefinition found = {changes->removed.items[0], changes->added.items[0]};
    const Inst *old = ir_inst(ir, found.old), *now = ir_inst(ir, found.now);
    bool fits = old->flags == INST_REMOVED && !now->flags && old->result == now->result &&
                old->type == now->type;
    return fits ? found : (Redefinition){0};
}

static InstList list_of(const Ir *ir, Roster roster) {
    return (InstList){ir->store->rosters[roster].items, ir->store->rosters[roster].count};
}

InstList ir_functions(const Ir *ir) {
    return list_of(ir, ROSTER_FUNCTIONS);
}

InstRef ir_first_hiding_ids(const Ir *ir) {
    InstList list = list_of(ir, ROSTER_HIDING_IDS);
    return list.count ? list.items[0] : 0;
}

bool ir_is_fragment(const Ir *ir) {
    return list_of(ir, ROSTER_HOLES).count;
}

bool ir_declares_capability(const Ir *ir, SpvCapability capability) {
    return map_get(&ir->store->capabilities, capability);
}

InstList ir_preamble(const Ir *ir) {
    return list_of(ir, ROSTER_PREAMBLE);
}
