/* Decides which results are written out where they are used. Writing one out moves its evaluation
 * down to the statement that shows it, which is right only if nothing in between changes what it
 * reads, and, if it has an effect, nothing in between could tell. Three passes, each linear. */
#include "analysis/ir/names.h"
#include "analysis/ir/opcode.h"
#include "analysis/ir/pointer.h"
#include "analysis/print/pseudo/state.h"

/* Weights count the operands that an expression writes out. */
enum { MAX_CHEAP_WEIGHT = 12, MAX_WEIGHT = 24, MAX_SUM_WEIGHT = 160, MANY_USES = 2 };

enum { QUALIFIER_PRECISE = 1, QUALIFIER_RELAXED = 2, QUALIFIER_OTHER = 4 };

#define OTHER_BLOCK UINT32_MAX

/* The positions of the nearest instructions below, in the block at hand. */
typedef struct Horizon {
    uint32_t effect;
    /* Of an access that may touch all of a space, and of one that may touch any of it. */
    uint32_t whole_write[SPACE_COUNT], any_write[SPACE_COUNT];
    uint32_t whole_read[SPACE_COUNT], any_read[SPACE_COUNT];
} Horizon;

InstRef schedule_producer(const Pseudocoder *coder, IdRef id) {
    InstRef inst = ir_definition(coder->ir, id);
    if (ir_inst(coder->ir, inst)->function != coder->function || !slot_of(coder, inst)->position)
        return 0;
    return slot_of(coder, inst)->store ? slot_of(coder, inst)->store : inst;
}

static void find_temporary(Pseudocoder *coder, InstRef variable) {
    const Ir *ir = coder->ir;
    IdRef id = ir_inst(ir, variable)->result;
    Temporary temporary = access_temporary(&coder->accesses, id);
    bool is_load = ir_inst(ir, temporary.reader)->opcode == SpvOpLoad, is_copy = is_load;
    IR_EACH_USE (use, ir, temporary.reader && !is_load ? id : 0)
        if (use->inst == temporary.reader)
            is_copy = callees_takes_value(coder, use->inst, (uint32_t)ir_arg_index(ir, use));
    if (!is_copy)
        return;
    slot_of(coder, variable)->store = temporary.store;
    slot_of(coder, temporary.store)->is_copy = true;
    slot_of(coder, temporary.reader)->is_copy = is_load;
}

/* The first pass: positions, and who uses what */

static void add_inst(Pseudocoder *coder, InstRef ref) {
    const Ir *ir = coder->ir;
    const Inst *inst = ir_inst(ir, ref);
    if (ir_only_describes(ir, ref) || ir_is_global(ir, ref) || inst->opcode == SpvOpFunctionEnd)
        return;
    array_push(&coder->insts, ref);
    slot_of(coder, ref)->position = coder->insts.count;
    if (inst->opcode == SpvOpVariable)
        find_temporary(coder, ref);
}

static void list_insts(Pseudocoder *coder) {
    const Ir *ir = coder->ir;
    coder->insts.count = coder->block_starts.count = 0;
    array_push(&coder->block_starts, 0);
    array_push(&coder->block_starts, 0);
    for (InstRef inst = ir_next(ir, coder->function);
         ir_inst(ir, inst)->function == coder->function && !ir_inst(ir, inst)->block;
         inst = ir_next(ir, inst))
        add_inst(coder, inst);
    for (BlockRef block = 1; block <= coder->cfg->block_count; block++) {
        IR_EACH_IN_BLOCK (inst, ir, coder->cfg->blocks[block].label)
            add_inst(coder, inst);
        array_push(&coder->block_starts, coder->insts.count);
    }
    if (!coder->cfg->block_count)
        array_push(&coder->block_starts, coder->insts.count);
}

static Evaluations mention_of(const Pseudocoder *coder, InstRef inst, uint32_t arg) {
    if (slot_of(coder, inst)->is_copy && ir_inst(coder->ir, inst)->opcode == SpvOpStore)
        return arg == 1 ? MENTION_ONCE : MENTION_NEVER;
    return printer_mention(coder->ir, inst, arg);
}

static uint32_t times(Evaluations mention) {
    return mention == MENTION_REPEATED ? MANY_USES : mention != MENTION_NEVER;
}

static void note_use(Slot *slot, uint32_t uses, uint32_t at, InstRef host) {
    slot->uses = slot->uses + uses < MANY_USES ? slot->uses + uses : MANY_USES;
    slot->last_use = at > slot->last_use ? at : slot->last_use;
    slot->host = host;
}

/* What `value` must be for the branch at the end of `from` to go to `to`: 1, -1, or 0 for any. */
static int8_t known_on_edge(const Pseudocoder *coder, IdRef value, const Block *from, BlockRef to) {
    const Ir *ir = coder->ir;
    if (ir_inst(ir, from->terminator)->opcode != SpvOpBranchConditional ||
        from->successors.count != 2)
        return 0;
    IdRef condition = ir_arg_id(ir, from->terminator, 0);
    InstRef test = ir_sound_definition(ir, condition);
    int8_t taken = from->successors.items[0] == to ? 1 : -1;
    if (ir_inst(ir, test)->opcode == SpvOpLogicalNot && ir_arg_id(ir, test, 0) == value)
        return (int8_t)-taken;
    return (int8_t)(condition == value ? taken : 0);
}

/* A phi uses each value at the end of the block that it comes from. */
static void count_phi(Pseudocoder *coder, InstRef phi) {
    const Ir *ir = coder->ir;
    BlockRef to = cfg_block_of(coder->cfg, ir, phi);
    for (uint32_t i = 0; i + 1 < ir_arg_count(ir, phi); i += 2) {
        BlockRef from = cfg_block_named(coder->cfg, ir, ir_arg_id(ir, phi, i + 1));
        const Block *source = &coder->cfg->blocks[from];
        PhiCopy copy = {.phi = phi, .value = ir_arg_id(ir, phi, i)};
        copy.known = known_on_edge(coder, copy.value, source, to);
        copy.next = map_get(&coder->edges, map_pair(from, to));
        if (copy.next && coder->copies.items[copy.next - 1].phi == phi)
            continue;
        array_push(&coder->copies, copy);
        map_put(&coder->edges, map_pair(from, to), coder->copies.count);
        InstRef producer = copy.known ? 0 : schedule_producer(coder, copy.value);
        if (!producer)
            continue;
        Slot *slot = slot_of(coder, producer);
        bool is_near = source->terminator && ir_inst(ir, producer)->block == source->label;
        slot->direct++;
        slot->user = slot->user ? slot->user : phi;
        slot->is_guarded |= source->successors.count != 1;
        slot->context = slot_of(coder, phi)->qualifiers;
        note_use(slot, 1, is_near ? slot_of(coder, source->terminator)->position : OTHER_BLOCK,
                 phi);
    }
}

static void note_qualifier(void *data, Decoration decoration) {
    uint8_t *qualifiers = data;
    if (decoration.kind == SpvDecorationNoContraction)
        *qualifiers |= QUALIFIER_PRECISE;
    else if (decoration.kind == SpvDecorationRelaxedPrecision)
        *qualifiers |= QUALIFIER_RELAXED;
    else if (qualifiers_shows(decoration.kind))
        *qualifiers |= QUALIFIER_OTHER;
}

static void count_uses(Pseudocoder *coder, InstRef inst) {
    const Ir *ir = coder->ir;
    Slot *own = slot_of(coder, inst);
    bool is_store = ir_inst(ir, inst)->opcode == SpvOpStore;
    IdRef qualified =
        ir_inst(ir, is_store ? pointer_root(ir, ir_arg_id(ir, inst, 0)) : inst)->result;
    if (ir_id(ir, qualified)->annotations)
        annotation_visit(ir, qualified, note_qualifier, &own->qualifiers);
    own->qualifiers &= is_store ? QUALIFIER_RELAXED : UINT8_MAX;
    if (ir_inst(ir, inst)->opcode == SpvOpPhi) {
        count_phi(coder, inst);
        return;
    }
    for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++) {
        InstRef producer = schedule_producer(coder, ir_arg_id(ir, inst, i));
        Slot *slot = slot_of(coder, producer);
        if (!producer || producer == inst)
            slot->needs_name |= producer && !own->is_copy;
        if (!producer || producer == inst)
            continue;
        slot->direct += times(mention_of(coder, inst, i));
        slot->needs_name |= slot->position > own->position;
        if (!slot->user || (is_store && ir_inst(ir, slot->user)->opcode != SpvOpStore))
            slot->user = inst;
        if (is_store && !i && !slot->host && ir_inst(ir, producer)->opcode == SpvOpVariable)
            slot->host = inst;
    }
}

/* The second pass: what is too long to write out, and what is short enough to repeat */

static bool has_source_name(Pseudocoder *coder, const Inst *inst) {
    const Ir *ir = coder->ir;
    const Id *id = ir_id(ir, inst->result);
    const Type *type = type_declared(ir, inst->type);
    if (type_is(type, TYPE_POINTER) || type_is(type, TYPE_OTHER) ||
        (!id->annotations && id->use_count == slot_of(coder, id->definition)->direct))
        return false;
    return names_in_source(&coder->arena, ir, inst->result).length;
}

static bool continues_sum(const Pseudocoder *coder, InstRef inst) {
    const Ir *ir = coder->ir;
    InstRef user = slot_of(coder, inst)->user;
    uint32_t opcode = ir_inst(ir, user)->opcode;
    return (opcode == SpvOpFAdd || opcode == SpvOpIAdd || opcode == SpvOpFSub ||
            opcode == SpvOpISub) &&
           ir_arg_id(ir, user, 0) == ir_inst(ir, inst)->result;
}

static void weigh(Pseudocoder *coder, InstRef ref) {
    const Ir *ir = coder->ir;
    const Inst *inst = ir_inst(ir, ref);
    Slot *slot = slot_of(coder, ref);
    bool is_value = inst->result || slot->is_copy;
    slot->needs_name |= inst->opcode == SpvOpPhi || inst->flags & INST_OPAQUE ||
                        ir_is_duplicate(ir, inst->result) || slot->qualifiers & QUALIFIER_OTHER ||
                        ir_info(ir, ref)->flags & OP_STRUCTURAL ||
                        opcode_is(inst->opcode, FAMILY_VARIABLE) ||
                        (inst->opcode == SpvOpCompositeInsert &&
                         !type_is(type_declared(ir, inst->type), TYPE_VECTOR)) ||
                        (inst->result && has_source_name(coder, inst));
    if (!is_value || slot->needs_name)
        return;
    uint32_t weight = 0, path_weight = 0;
    bool computes = false;
    for (uint32_t i = 0; i < ir_arg_count(ir, ref); i++) {
        Evaluations mention = ir_arg_id(ir, ref, i) ? mention_of(coder, ref, i) : MENTION_NEVER;
        InstRef producer = schedule_producer(coder, ir_arg_id(ir, ref, i));
        const Slot *operand = slot_of(coder, producer);
        bool is_near = operand->direct == 1 && ir_inst(ir, producer)->block == inst->block;
        bool is_inlined = producer && !operand->needs_name && (operand->is_cheap || is_near);
        weight += times(mention) * (is_inlined ? operand->weight : 1);
        path_weight += times(mention) * (is_inlined && operand->is_cheap ? operand->weight : 1);
        computes |= is_inlined && !operand->is_cheap && mention != MENTION_NEVER;
    }
    bool is_pointer = type_is(type_declared(ir, inst->type), TYPE_POINTER);
    bool is_path = slot->is_copy || inst->opcode == SpvOpLoad || printer_is_path(ir, ref);
    weight += !is_path || weight == 0 || ir_inst(ir, slot->user)->opcode == inst->opcode;
    slot->weight = (uint16_t)(weight < UINT16_MAX ? weight : UINT16_MAX);
    /* "(a + b).xyz" is better named than "a + b". */
    slot->is_cheap = is_path && (is_pointer || !computes) && path_weight <= MAX_CHEAP_WEIGHT;
    const Inst *user = ir_inst(ir, slot->user);
    bool is_last =
        user->opcode == SpvOpPhi || (!user->result && !slot_of(coder, slot->user)->is_copy);
    uint32_t most =
        is_last || is_pointer || continues_sum(coder, ref) ? MAX_SUM_WEIGHT : MAX_WEIGHT;
    slot->needs_name = weight > most && inst->result;
}

/* The third pass, from the end of each block upwards */

static uint32_t nearest(const uint32_t *positions, unsigned spaces) {
    uint32_t least = OTHER_BLOCK;
    for (unsigned space = 0; spaces >> space; space++)
        if (spaces >> space & 1 && positions[space] < least)
            least = positions[space];
    return least;
}

static void note_at(uint32_t *positions, unsigned spaces, uint32_t position) {
    for (unsigned space = 0; spaces >> space; space++)
        if (spaces >> space & 1)
            positions[space] = position;
}

/* The nearest access below `position` that may overlap this one. A variable's own position is left
 * over from another function if it is above. */
static uint32_t nearest_overlap(const uint32_t *whole, const uint32_t *any, Access access,
                                uint32_t own, uint32_t position) {
    uint32_t least = nearest(access.variable ? whole : any, access.spaces);
    return access.variable && own > position && own < least ? own : least;
}

static bool stays_unchanged(const Pseudocoder *coder, const Horizon *horizon, const Slot *slot,
                            Access read) {
    return !read.spaces || (slot->last_use != OTHER_BLOCK &&
                            nearest_overlap(horizon->whole_write, horizon->any_write, read,
                                            slot_of(coder, read.variable)->next_write,
                                            slot->position) >= slot->last_use);
}

/* What it writes through an argument. A copy that was made for the call does not count. */
static Access written_through(Pseudocoder *coder, InstRef inst, uint32_t arg) {
    Access written = access_written_through(&coder->accesses, inst, arg);
    return slot_of(coder, written.variable)->store ? (Access){0} : written;
}

/* Notes what the instruction writes. Returns the position of the nearest read that could tell. */
static uint32_t note_writes(Pseudocoder *coder, Horizon *horizon, InstRef inst, bool is_quiet) {
    uint32_t position = slot_of(coder, inst)->position;
    unsigned whole = is_quiet ? 0 : access_spaces_written(&coder->accesses, inst), any = whole;
    uint32_t reader = nearest(horizon->any_read, whole);
    for (uint32_t i = 0; i < ir_arg_count(coder->ir, inst); i++) {
        Access written = written_through(coder, inst, i);
        Slot *variable = slot_of(coder, written.variable);
        uint32_t own = nearest_overlap(horizon->whole_read, horizon->any_read, written,
                                       variable->next_read, position);
        reader = own < reader ? own : reader;
        any |= written.spaces;
        whole |= written.variable ? 0 : written.spaces;
        variable->next_write = position;
    }
    note_at(horizon->whole_write, whole, position);
    note_at(horizon->any_write, any, position);
    return reader;
}

static bool writes_through_any(Pseudocoder *coder, InstRef call) {
    for (uint32_t i = 0; i < ir_arg_count(coder->ir, call); i++)
        if (written_through(coder, call, i).spaces)
            return true;
    return false;
}

static void pass_uses_on(Pseudocoder *coder, InstRef inst, bool stays) {
    const Ir *ir = coder->ir;
    const Slot *own = slot_of(coder, inst);
    for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++) {
        InstRef producer = schedule_producer(coder, ir_arg_id(ir, inst, i));
        Evaluations mention = producer ? mention_of(coder, inst, i) : MENTION_NEVER;
        if (mention == MENTION_NEVER || opcode_is(ir_inst(ir, producer)->opcode, FAMILY_VARIABLE))
            continue;
        Slot *slot = slot_of(coder, producer);
        bool is_near = ir_inst(ir, producer)->block == ir_inst(ir, inst)->block;
        note_use(slot, times(mention) * (own->is_inlined ? own->uses : 1),
                 !is_near ? OTHER_BLOCK
                 : stays  ? own->position
                          : own->last_use,
                 own->is_inlined ? own->host : inst);
        slot->is_guarded |= mention == MENTION_MAYBE || (own->is_inlined && own->is_guarded);
        bool is_neutral = own->is_inlined && !own->qualifiers;
        slot->context = is_neutral ? own->context : own->qualifiers;
    }
}

static void decide(Pseudocoder *coder, Horizon *horizon, InstRef ref) {
    const Ir *ir = coder->ir;
    const Inst *inst = ir_inst(ir, ref);
    Slot *slot = slot_of(coder, ref);
    Access read = slot->is_copy ? (Access){0} : access_read(&coder->accesses, ref);
    bool has_effect = !slot->is_copy && (ir_flags(ir, ref) & OP_EFFECTS || read.is_volatile);
    bool is_quiet = inst->opcode == SpvOpFunctionCall && callees_is_quiet(coder, ref);
    if (is_quiet && !writes_through_any(coder, ref)) {
        has_effect = false;
        read.spaces = SPACE_PRIVATE | SPACE_BUFFER | SPACE_GROUP;
    }
    bool is_single = slot->uses == 1 && slot->last_use != OTHER_BLOCK;
    /* An operation shows its precision only by the declaration that it is part of. */
    bool keeps_qualifiers = slot->qualifiers == slot->context || !inst->result ||
                            inst->opcode == SpvOpLoad || printer_is_path(ir, ref) ||
                            (inst->opcode == SpvOpCompositeConstruct && !slot->qualifiers);
    bool may_move = (inst->result || slot->is_copy) && slot->uses && !slot->needs_name &&
                    keeps_qualifiers &&
                    !(slot->is_guarded && (has_effect || read.spaces & SPACE_GROUP));
    if (has_effect) {
        uint32_t next_effect = horizon->effect;
        uint32_t reader = note_writes(coder, horizon, ref, is_quiet);
        slot->is_inlined =
            may_move && is_single && next_effect >= slot->last_use && reader >= slot->last_use;
        horizon->effect = slot->position;
    } else {
        slot->is_inlined = may_move && (slot->is_cheap || is_single) &&
                           stays_unchanged(coder, horizon, slot, read);
        slot->is_omitted = !slot->uses && slot->is_cheap && !slot->needs_name;
        note_at(horizon->whole_read, read.variable ? 0 : read.spaces, slot->position);
        note_at(horizon->any_read, read.spaces, slot->position);
        slot_of(coder, read.variable)->next_read = slot->position;
    }
    if (!slot->is_omitted && inst->opcode != SpvOpPhi)
        pass_uses_on(coder, ref, !slot->is_inlined || has_effect);
}

void schedule_function(Pseudocoder *coder) {
    coder->copies.count = 0;
    list_insts(coder);
    ARRAY_EACH (inst, coder->insts)
        count_uses(coder, *inst);
    ARRAY_EACH (inst, coder->insts)
        weigh(coder, *inst);
    for (uint32_t block = coder->block_starts.count - 2; block; block--) {
        Horizon horizon;
        memset(&horizon, UINT8_MAX, sizeof horizon);
        const uint32_t *starts = coder->block_starts.items + block;
        for (uint32_t i = starts[1]; i > starts[0]; i--)
            decide(coder, &horizon, coder->insts.items[i - 1]);
    }
}
