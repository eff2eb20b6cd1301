/* Interned ids, and the lists of operands that mention each. */
#include "analysis/base/ascii.h"
#include "analysis/ir/store/store.h"

Str ir_id_name(const Ir *ir, IdRef id) {
    return (Str){ir->store->names.items + ir_id(ir, id)->name, ir_id(ir, id)->name_length};
}

bool ir_is_numbered(const Ir *ir, IdRef id) {
    Str name = ir_id_name(ir, id);
    for (size_t i = 1; i < name.length; i++)
        if (!ascii_is_digit(name.data[i]))
            return false;
    return name.length > 1;
}

/* Compilers count their ids upwards. Names that differ only in their last two bytes get buckets
 * side by side, so that a big file's table is read from the cache. */
static uint32_t hash_of(Str name) {
    if (name.length < 3)
        return str_hash(name);
    Str stem = str_slice(name, 0, name.length - 2);
    return str_hash(stem) + (uint8_t)stem.data[stem.length] * 10U +
           (uint8_t)stem.data[stem.length + 1];
}

static IdRef *bucket_of(const Ir *ir, Str name) {
    const U32Array *buckets = &ir->store->buckets;
    return &buckets->items[hash_of(name) & (buckets->count - 1)];
}

static IdRef search(const Ir *ir, IdRef id, Str name) {
    while (id && !str_equal(ir_id_name(ir, id), name))
        id = ir_id(ir, id)->chain;
    return id;
}

IdRef ir_find_id(const Ir *ir, Str name) {
    IdRef id = search(ir, *bucket_of(ir, name), name);
    return ir_is_mentioned(ir, id) ? id : 0;
}

static void rehash(Ir *ir) {
    U32Array *buckets = &ir->store->buckets;
    uint32_t size = buckets->count * 4;
    array_free(buckets);
    array_extend_to(buckets, size);
    for (IdRef id = 1; id < ir->ids.count; id++) {
        if (!ir_id(ir, id)->name_length)
            continue;
        IdRef *bucket = bucket_of(ir, ir_id_name(ir, id));
        ir->ids.items[id].chain = *bucket;
        *bucket = id;
    }
}

IdRef ids_intern(Ir *ir, Str name) {
    IrStore *store = ir->store;
    IdRef *bucket = bucket_of(ir, name);
    IdRef id = search(ir, *bucket, name);
    if (id)
        return id;

    Id fresh = {.name_length = (uint32_t)name.length, .chain = *bucket};
    fresh.name = pool_take(&store->name_pool, fresh.name_length, &store->names.count);
    array_reserve(&store->names, store->names.count);
    memcpy(store->names.items + fresh.name, name.data, name.length);
    id =
        store->spare_ids.count ? store->spare_ids.items[--store->spare_ids.count] : ir->ids.count++;
    array_reserve(&ir->ids, ir->ids.count);
    ir->ids.items[id] = fresh;
    *bucket = id;
    if (ir->ids.count > store->buckets.count)
        rehash(ir);
    return id;
}

void ids_recycle(Ir *ir, IdRef ref) {
    Id *id = &ir->ids.items[ref];
    if (!id->name_length || ir_is_mentioned(ir, ref))
        return;
    IdRef *link = bucket_of(ir, ir_id_name(ir, ref));
    while (*link != ref)
        link = &ir->ids.items[*link].chain;
    *link = id->chain;
    pool_give(&ir->store->name_pool, id->name, id->name_length);
    *id = (Id){0};
    array_push(&ir->store->spare_ids, ref);
}

Targets ids_targets(const Inst *inst) {
    OperandRef first = inst->operands + inst->first_arg, end = inst->operands + inst->operand_count;
    if (inst->opcode == SpvOpGroupDecorate || inst->opcode == SpvOpGroupMemberDecorate)
        return (Targets){first + 1, end};
    return (Targets){first, first + (first < end && opcode_has(inst->opcode, OP_ANNOTATES))};
}

static OperandRef *list_of(Id *id, const Inst *inst, Targets targets, OperandRef operand) {
    if (inst->result && operand == inst->operands)
        return &id->definitions;
    return operand >= targets.first && operand < targets.end ? &id->annotations : &id->uses;
}

static void note_definition(Ir *ir, IdRef id, InstRef inst) {
    InstRef *first = &ir->ids.items[id].definition;
    if (!*first || ir_is_before(ir, inst, *first))
        *first = inst;
}

void ids_link(Ir *ir, InstRef ref) {
    const Inst *inst = ir_inst(ir, ref);
    Targets targets = ids_targets(inst);
    for (OperandRef at = inst->operands; at < inst->operands + inst->operand_count; at++) {
        Operand *operand = &ir->operands.items[at];
        if (operand->form != FORM_ID)
            continue;
        Id *id = &ir->ids.items[operand->value];
        OperandRef *list = list_of(id, inst, targets, at);
        operand->previous = 0;
        operand->next = *list;
        if (*list)
            ir->operands.items[*list].previous = at;
        *list = at;
        id->use_count += list == &id->uses;
        if (list == &id->definitions)
            id->is_duplicate = operand->next != 0;
    }
    if (inst->result)
        note_definition(ir, inst->result, ref);
}

void ids_unlink(Ir *ir, InstRef ref) {
    const Inst *inst = ir_inst(ir, ref);
    Targets targets = ids_targets(inst);
    for (OperandRef at = inst->operands; at < inst->operands + inst->operand_count; at++) {
        const Operand *operand = &ir->operands.items[at];
        if (operand->form != FORM_ID)
            continue;
        Id *id = &ir->ids.items[operand->value];
        OperandRef *list = list_of(id, inst, targets, at);
        *(operand->previous ? &ir->operands.items[operand->previous].next : list) = operand->next;
        if (operand->next)
            ir->operands.items[operand->next].previous = operand->previous;
        id->use_count -= list == &id->uses;
        if (list == &id->definitions)
            id->is_duplicate = ir->operands.items[*list].next != 0;
    }
    if (ir_definition(ir, inst->result) == ref)
        ir->ids.items[inst->result].definition = 0;
}

void ids_settle(Ir *ir, IdRef id) {
    IR_EACH_DEFINITION (operand, ir, id)
        note_definition(ir, id, operand->inst);
}
