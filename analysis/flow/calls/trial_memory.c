/* What ids and variables hold in a trial. */
#include "analysis/eval/graph/node.h"
#include "analysis/flow/built_ins.h"
#include "analysis/flow/calls/trial_state.h"

/* Copying costs a step for this many cells, or for this many bytes of a composite. */
enum { CELLS_PER_STEP = 16, BYTES_PER_STEP = 256, MAX_PARTS_KEPT = 4096 };

/* The variables of callees are numbered from here, above any of the sweep's. */
#define FIRST_OWN_VARIABLE (UINT32_C(1) << 31)

void trial_free(Trial *trial) {
    arena_free(&trial->arena);
    array_free(&trial->entered);
    map_free(&trial->slots);
    map_free(&trial->cell_of);
    array_free(&trial->data);
    array_free(&trial->cells);
    array_free(&trial->args);
    array_free(&trial->literals);
}

Assumes trial_marks(const Trial *trial, Assumes own) {
    bool is_rounded = (own | trial->assumes) & ASSUMES_ANY_ROUNDING & ~ASSUMES_OPEN_ZERO;
    return trial->assumes | (is_rounded ? ASSUMES_ROUNDED_IN_LOOP : 0);
}

const Value *trial_keep(Arena *arena, const Trial *trial, const Value *value) {
    return value_assuming(arena, parts_copy(arena, value, MAX_PARTS_KEPT),
                          trial_marks(trial, value->assumes));
}

/* Addresses */

const Address *trial_address(Trial *trial, IdRef id, uint32_t variable) {
    const Globals *globals = trial->summaries->globals;
    const Ir *ir = globals->ir;
    const Type *type = type_pointee(ir, type_of(ir, id));
    Address address = {.variable = variable,
                       .name = id,
                       .whole = type,
                       .type = type,
                       .mode = globals_mode(globals, ir_definition(ir, id))};
    return arena_copy(&trial->arena, &address, 1, sizeof address);
}

const Address *trial_index(Trial *trial, const Address *base, const Value *index) {
    Address *address = arena_copy(&trial->arena, base, 1, sizeof *base);
    const Type *type = base->type;
    int64_t at = node_index(index);
    bool is_known = at >= 0 && type_member(type, (uint64_t)at);
    if (!type || (!is_known && (index || !type->element))) {
        address->type = NULL;
        address->may_stray = true;
        return address;
    }
    uint32_t count = base->indices.count, *items = ARENA_NEW(&trial->arena, uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++)
        items[i] = base->indices.items[i];
    items[count] = is_known ? (uint32_t)at : INDEX_UNKNOWN;
    address->indices = (Indices){items, count + 1, base->indices.assumes};
    address->indices.assumes |= is_known ? index->assumes : 0;
    address->type = type_member(type, is_known ? (uint64_t)at : 0);
    address->may_stray |= trial->summaries->globals->has_addresses && (!is_known || !type->count);
    return address;
}

/* Ids */

static void remember(Trial *trial, InstRef inst, TrialValue datum) {
    uint32_t slot = map_get(&trial->slots, inst);
    if (slot) {
        trial->data.items[slot - 1] = datum;
        return;
    }
    array_push(&trial->data, datum);
    map_put(&trial->slots, inst, trial->data.count);
}

void trial_define(Trial *trial, InstRef inst, TrialValue datum) {
    const Pins *pins = &trial->summaries->globals->pins;
    const Ir *ir = trial_ir(trial);
    if (datum.value && datum.value->type->id != ir_inst(ir, inst)->type)
        datum.value = NULL;
    const Value *pinned = pins_of_result(&trial->arena, pins, inst, datum.value);
    remember(trial, inst, pinned ? (TrialValue){.value = pinned} : datum);
}

static TrialValue global_datum(Trial *trial, InstRef inst) {
    const Inst *defined = ir_inst(trial_ir(trial), inst);
    const Global *global = globals_get(trial->summaries->globals, defined->result);
    if (defined->opcode != SpvOpVariable)
        return (TrialValue){.value = global->folded.value};
    return (TrialValue){.address =
                            trial_address(trial, defined->result,
                                          global->followed ? global->followed - 1U : NO_VARIABLE)};
}

TrialValue trial_operand(Trial *trial, IdRef id) {
    const Ir *ir = trial_ir(trial);
    InstRef inst = ir_sound_definition(ir, id);
    uint32_t slot = map_get(&trial->slots, inst);
    if (slot)
        return trial->data.items[slot - 1];
    TrialValue datum = {0};
    if (!inst)
        trial->has_failed = true;
    else if (ir_is_global(ir, inst))
        datum = global_datum(trial, inst);
    else if (ir_inst(ir, inst)->function == trial->around.function)
        datum = trial->around.operand(trial->around.data, trial, id);
    remember(trial, inst, datum);
    return datum;
}

const Value *trial_result(const Trial *trial, InstRef inst) {
    uint32_t slot = map_get(&trial->slots, inst);
    return slot ? trial->data.items[slot - 1].value : NULL;
}

/* Cells */

static uint32_t cell_of(Trial *trial, uint32_t variable) {
    uint32_t place = map_get(&trial->cell_of, variable);
    if (place)
        return place - 1;
    TrialCell cell = {.variable = variable};
    if (trial->around.contents && variable < FIRST_OWN_VARIABLE)
        cell.initial = trial->around.contents(trial->around.data, variable);
    array_push(&trial->cells, cell);
    map_put(&trial->cell_of, variable, trial->cells.count);
    return trial->cells.count - 1;
}

uint32_t trial_own_variable(Trial *trial, InstRef inst) {
    uint32_t slot = map_get(&trial->slots, inst);
    TrialValue earlier = slot ? trial->data.items[slot - 1] : (TrialValue){0};
    return earlier.address ? earlier.address->variable
                           : FIRST_OWN_VARIABLE + trial->own_variables++;
}

static const Value *held_in(const Trial *trial, const TrialMemory *memory, uint32_t cell) {
    return cell < memory->count ? memory->values[cell] : trial->cells.items[cell].initial;
}

/* Gives the memory an entry for every cell. With `is_shared` it gets a block of its own. */
static void fill(Trial *trial, TrialMemory *memory, bool is_shared) {
    uint32_t count = trial->cells.count;
    if (is_shared || count > memory->capacity) {
        TrialMemory old = *memory;
        memory->capacity = count * 2;
        memory->values = ARENA_NEW(&trial->arena, const Value *, memory->capacity);
        for (uint32_t cell = 0; cell < old.count; cell++)
            memory->values[cell] = old.values[cell];
        trial_spend(trial, count / CELLS_PER_STEP);
    }
    for (; memory->count < count; memory->count++)
        memory->values[memory->count] = trial->cells.items[memory->count].initial;
}

static void set_contents(Trial *trial, uint32_t variable, const Value *value) {
    uint32_t cell = cell_of(trial, variable);
    fill(trial, &trial->memory, false);
    trial->memory.values[cell] = value;
    trial->cells.items[cell].written_at = trial->steps;
}

const Value *trial_contents(Trial *trial, uint32_t variable) {
    uint32_t cell = cell_of(trial, variable);
    return held_in(trial, &trial->memory, cell);
}

bool trial_has_written(const Trial *trial, uint32_t variable) {
    uint32_t place = map_get(&trial->cell_of, variable);
    return place && trial->cells.items[place - 1].written_at;
}

TrialMemory trial_copy_memory(Trial *trial) {
    TrialMemory copy = trial->memory;
    fill(trial, &copy, true);
    return copy;
}

void trial_meet_memory(Trial *trial, TrialMemory *memory) {
    size_t before = trial->arena.used;
    fill(trial, memory, false);
    for (uint32_t cell = 0; cell < memory->count; cell++)
        memory->values[cell] =
            value_meet(&trial->arena, memory->values[cell], held_in(trial, &trial->memory, cell));
    trial_spend(trial, memory->count / CELLS_PER_STEP +
                           (uint32_t)((trial->arena.used - before) / BYTES_PER_STEP));
}

uint32_t trial_forget_written(Trial *trial, uint32_t since) {
    uint32_t count = 0;
    fill(trial, &trial->memory, false);
    for (uint32_t cell = 0; cell < trial->cells.count; cell++) {
        if (trial->cells.items[cell].written_at >= since) {
            trial->memory.values[cell] = NULL;
            count++;
        }
    }
    trial_spend(trial, trial->cells.count / CELLS_PER_STEP);
    return count;
}

void trial_forget_globals(Trial *trial, const GlobalSet *globals) {
    GLOBAL_SET_EACH (number, globals)
        if (trial_spend(trial, 1))
            set_contents(trial, number, NULL);
}

/* Loads and stores */

/* What a global variable holds throughout. */
static const Value *steady_contents(Trial *trial, const Address *address) {
    Globals *globals = trial->summaries->globals;
    if (!ir_is_global(globals->ir, ir_definition(globals->ir, address->name)))
        return NULL;
    IdRef fixed = globals_fixed_contents(globals, address->name);
    return fixed
               ? parts_move(&trial->arena, globals_get(globals, fixed)->folded.value, address->mode)
               : built_in_value(&trial->arena, globals, address->name);
}

const Value *trial_load(Trial *trial, const Address *address) {
    const Globals *globals = trial->summaries->globals;
    if (!address || !address->type || address->may_stray)
        return NULL;
    const Value *whole = steady_contents(trial, address);
    if (!whole && address->variable != NO_VARIABLE)
        whole = trial_contents(trial, address->variable);
    const Value *held = whole && whole->type == address->whole
                            ? parts_extract(&trial->arena, whole, address->indices)
                            : NULL;
    if (!pins_name(&globals->pins, address->name))
        return held;
    PinnedLoad load = {address->name, globals_get(globals, address->name)->is_read_only,
                       address->indices, address->type};
    if (address->name_depth) {
        load.indices.items += address->name_depth;
        load.indices.count -= address->name_depth;
    }
    const Value *pinned = pins_of_load(&trial->arena, &globals->pins, load, held);
    return pinned ? pinned : held;
}

static void forget_other_parameters(Trial *trial, uint32_t written) {
    uint32_t first = trial->summaries->globals->followed.count, end = trial->around.parameter_end;
    for (uint32_t other = first; written >= first && written < end && other < end; other++)
        if (other != written && trial_spend(trial, 1))
            set_contents(trial, other, NULL);
}

void trial_store(Trial *trial, IdRef pointer, const Value *value) {
    const Globals *globals = trial->summaries->globals;
    const Address *address = trial_operand(trial, pointer).address;
    if (!address) {
        const Type *type = type_of(globals->ir, pointer);
        trial->has_failed |= !type;
        if (globals_may_be_followed(globals, type))
            trial_forget_globals(trial, &globals->all_followed);
        return;
    }
    if (address->variable == NO_VARIABLE)
        return;
    size_t before = trial->arena.used;
    const Value *whole = NULL;
    if (!address->may_stray)
        whole =
            parts_insert(&trial->arena, address->whole, trial_contents(trial, address->variable),
                         address->indices, parts_move(&trial->arena, value, address->mode));
    trial_spend(trial, (uint32_t)((trial->arena.used - before) / BYTES_PER_STEP));
    set_contents(trial, address->variable, whole);
    forget_other_parameters(trial, address->variable);
}

void trial_forget(Trial *trial, IdRef pointer) {
    trial_store(trial, pointer, NULL);
    TrialValue target = trial_operand(trial, pointer);
    if (trial->summaries->globals->has_addresses && trial_is_followed(target))
        set_contents(trial, target.address->variable, NULL);
}
