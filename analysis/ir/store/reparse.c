/* Parses from just before a change until an instruction starts where an old one did. */
#include "analysis/ir/store/store.h"
#include "analysis/syntax/lexer.h"

/* While parsing, the instructions before the gap are those before the one being read. */
static InstRef earlier_definition(const Ir *ir, IdRef id) {
    InstRef inst = ir_definition(ir, id);
    return ir_inst(ir, inst)->slot < ir->order.gap_start ? inst : 0;
}

static uint32_t intern(void *data, Str id) {
    return ids_intern(data, id);
}

static NumberFormat format_of_type(void *data, uint32_t id) {
    return type_format_of(data, earlier_definition(data, id));
}

static NumberFormat format_of_value(void *data, uint32_t id) {
    return format_of_type(data, ir_inst(data, earlier_definition(data, id))->type);
}

static bool import_of(void *data, uint32_t id, GrammarImport *import) {
    if (ir_inst(data, earlier_definition(data, id))->opcode != SpvOpExtInstImport)
        return false;
    *import = ir_import(data, id);
    return true;
}

static Operand operand_from(const ParsedOperand *parsed, InstRef inst) {
    return (Operand){.value = (uint32_t)parsed->value,
                     .offset = parsed->offset,
                     .inst = inst,
                     .high = (uint32_t)(parsed->value >> 32),
                     .kind = parsed->kind,
                     .form = parsed->form,
                     .error = parsed->error};
}

static void tally(Ir *ir, InstRef ref, int change) {
    if (ir_inst(ir, ref)->flags & INST_DEBUG)
        ir->debug_count += (uint32_t)change;
    if (ir_inst(ir, ref)->opcode != SpvOpCapability)
        return;
    Map *counts = &ir->store->capabilities;
    uint64_t capability = ir_arg_literal(ir, ref, 0);
    map_put(counts, capability, map_get(counts, capability) + (uint32_t)change);
}

static void insert(Ir *ir, const ParsedInst *parsed) {
    IrStore *store = ir->store;
    InstRef ref = store->spare_insts.count ? store->spare_insts.items[--store->spare_insts.count]
                                           : ir->insts.count++;
    array_reserve(&ir->insts, ir->insts.count);
    Inst inst = {.operand_count = parsed->operands.count,
                 .offset = parsed->span.start,
                 .length = parsed->span.end - parsed->span.start,
                 .opcode = parsed->opcode,
                 .first_arg = parsed->has_result,
                 .flags = parsed->flags,
                 .error = parsed->error,
                 .set = parsed->set,
                 .is_declaration =
                     grammar_is_type(parsed->opcode) || grammar_is_constant(parsed->opcode),
                 .has_result_word = parsed->has_result};
    if (inst.operand_count)
        inst.operands = pool_take(&store->operand_pool, inst.operand_count, &ir->operands.count);
    array_reserve(&ir->operands, ir->operands.count);
    Operand *operands = &ir->operands.items[inst.operands];
    for (uint32_t i = 0; i < inst.operand_count; i++)
        operands[i] = operand_from(&parsed->operands.items[i], ref);

    if (parsed->has_result && operands[0].form == FORM_ID)
        inst.result = operands[0].value;
    if (inst.first_arg < inst.operand_count &&
        grammar_has_result_type(grammar_opcode(inst.opcode))) {
        const Operand *type = &operands[inst.first_arg++];
        inst.type = type->form == FORM_ID ? type->value : 0;
    }
    ir->insts.items[ref] = inst;
    order_append(ir, ref);
    ids_link(ir, ref);
    tally(ir, ref, 1);
    array_push(&store->changes.added, ref);
}

static void remove_next(Ir *ir) {
    InstRef ref = ir->order.slots[ir->order.gap_end++];
    ids_unlink(ir, ref);
    tally(ir, ref, -1);
    ir->insts.items[ref].flags |= INST_REMOVED;
    array_push(&ir->store->changes.removed, ref);
    pace_tick(ir->pace);
}

static bool means_the_same(const Ir *ir, InstRef ref, const ParsedInst *parsed) {
    const Inst *inst = ir_inst(ir, ref);
    if (inst->opcode != parsed->opcode || inst->flags != parsed->flags ||
        inst->error != parsed->error || inst->set != parsed->set ||
        inst->operand_count != parsed->operands.count ||
        inst->has_result_word != parsed->has_result)
        return false;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const Operand *old = &ir_operands(ir, ref)[i];
        Operand fresh = operand_from(&parsed->operands.items[i], ref);
        if (old->value != fresh.value || old->kind != fresh.kind || old->form != fresh.form ||
            old->error != fresh.error || (old->form != FORM_ID && old->high != fresh.high))
            return false;
    }
    return true;
}

/* Gives the next old instruction its new place. */
static void keep_next(Ir *ir, const ParsedInst *parsed) {
    InstRef ref = ir->order.slots[ir->order.gap_end++];
    Inst *inst = &ir->insts.items[ref];
    inst->offset = parsed->span.start;
    inst->length = parsed->span.end - parsed->span.start;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        ir->operands.items[inst->operands + i].offset = parsed->operands.items[i].offset;
    order_append(ir, ref);
}

/* The meaning of these rests on text that their operands do not show: an assumed value, or words
 * that a message quotes. They are kept only if the change lies wholly after them. */
static bool may_keep(const Ir *ir, const ParsedInst *parsed, uint32_t next_start, Span old) {
    InstRef candidate = order_peek(ir);
    if (!candidate || ir_span(ir, candidate).start > old.end)
        return false;
    if (parsed->flags & (INST_PINNED | INST_HAS_ERROR) && next_start >= old.start)
        return false;
    return means_the_same(ir, candidate, parsed);
}

/* Sets each instruction's function and block, from `index` until they are right already. */
static void regroup(Ir *ir, uint32_t index, uint32_t first_added) {
    IrChanges *changes = &ir->store->changes;
    const Inst *before = ir_inst(ir, ir_at_index(ir, index - 1));
    InstRef function = before->opcode == SpvOpFunctionEnd ? 0 : before->function;
    InstRef block = before->block;
    for (InstRef ref; (ref = ir_at_index(ir, index)); index++) {
        Inst *inst = &ir->insts.items[ref];
        if (inst->opcode == SpvOpFunction)
            function = ref;
        if (inst->opcode == SpvOpFunction || inst->opcode == SpvOpFunctionEnd)
            block = 0;
        if (inst->opcode == SpvOpLabel && function)
            block = ref;
        if (index >= ir->order.gap_start && inst->function == function && inst->block == block)
            break;
        if (first_added < changes->added.count && changes->added.items[first_added] == ref) {
            first_added++;
        } else if (inst->function != function) {
            U32Array *left = &changes->left_functions;
            array_push(&changes->regrouped, ref);
            if (inst->function && (!left->count || left->items[left->count - 1] != inst->function))
                array_push(left, inst->function);
        } else if (inst->block != block) {
            array_push(&changes->reblocked, ref);
        }
        inst->function = function;
        inst->block = block;
        if (inst->opcode == SpvOpFunctionEnd)
            function = 0;
    }
}

void reparse(Ir *ir, Span old, uint32_t length) {
    /* Where an instruction ends depends on the first words of the next, so start one earlier. */
    InstRef touched = ir_at_offset(ir, old.start);
    uint32_t index = touched && ir_index(ir, touched) ? ir_index(ir, touched) - 1 : 0;
    uint32_t restart = index ? ir_span(ir, ir_at_index(ir, index)).start : 0;
    uint32_t growth = length - (old.end - old.start), total = text_length(ir->text);
    uint32_t first_added = ir->store->changes.added.count;
    order_move_gap(ir, index);
    text_move_gap(ir->text, restart);

    const Str source = {text_view(ir->text, (Span){restart, total}).data - restart, total};
    const ParserContext context = {
        ir, intern, format_of_type, format_of_value, import_of, text_origin(ir->text)->has_holes};
    ParsedInst *parsed = &ir->store->parsed;
    for (Lookahead look = parser_look(source, restart);;) {
        uint32_t at = look.word.span.start;
        if (at >= old.start + length) {
            while (order_peek(ir) && ir_span(ir, order_peek(ir)).start < at - growth)
                remove_next(ir);
            if (at == total || (order_peek(ir) && ir_span(ir, order_peek(ir)).start == at - growth))
                break;
        }
        parser_read(&context, source, &look, parsed);
        if (may_keep(ir, parsed, look.word.span.start, old))
            keep_next(ir, parsed);
        else
            insert(ir, parsed);
        pace_tick(ir->pace);
    }
    ir->order.shift += growth;
    regroup(ir, index, first_added);
}
