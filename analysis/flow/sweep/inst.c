/* From one instruction to its node. */
#include "analysis/flow/sweep/sweep.h"
#include "analysis/ir/pointer.h"

NodeRef sweep_opaque(Sweep *sweep, const Type *type) {
    return node_opaque(&sweep->graph, type, sweep->block, NULL);
}

NodeRef sweep_known(Sweep *sweep, const Type *type, const Value *value) {
    value = value && value->type == type ? value : NULL;
    return value_is_literal(value) ? node_constant(&sweep->graph, value)
                                   : node_opaque(&sweep->graph, type, sweep->block, value);
}

static NodeRef global_node(Sweep *sweep, IdRef id) {
    const Global *global = globals_get(&sweep->context->globals, id);
    const Value *value = global->folded.value;
    if (value_is_literal(value))
        return node_constant(&sweep->graph, value);
    Expression expression = {
        .code = NODE_GLOBAL, .type = type_of(sweep->ir, id), .literals = &id, .literal_count = 1};
    NodeRef node = node_intern(&sweep->graph, &expression, 0, value);
    return global->is_arbitrary ? node_make_arbitrary(&sweep->graph, node) : node;
}

static NodeRef number_of_id(Sweep *sweep, IdRef id) {
    InstRef definition = ir_definition(sweep->ir, id);
    if (!definition || ir_is_duplicate(sweep->ir, id))
        return sweep_opaque(sweep, NULL);
    if (ir_is_global(sweep->ir, definition))
        return global_node(sweep, id);
    NodeRef node = sweep->records.items[sweep_record_of(sweep, definition)].node;
    return node ? sweep_after_loop(sweep, node_at(&sweep->graph, node)->number)
                : sweep_opaque(sweep, NULL);
}

NodeRef sweep_plain_operand(Sweep *sweep, IdRef id) {
    NodeRef number = number_of_id(sweep, id);
    const Node *node = node_at(&sweep->graph, number);
    return node->is_arbitrary && type_is_scalar(node->type)
               ? node_use(&sweep->graph, number, sweep->block)
               : number;
}

NodeRef sweep_operand(Sweep *sweep, IdRef id) {
    NodeRef number = sweep_plain_operand(sweep, id);
    return sweep->nearest_equality ? sweep_equal_here(sweep, number) : number;
}

/* The node of a pure instruction, which it shares with all that have the same operands; else 0.
 * Access chains get their nodes in memory.c. */
static NodeRef apply(Sweep *sweep, InstRef inst, const Type *type, Mode mode) {
    U32Array *args = &sweep->context->args, *literals = &sweep->context->literals;
    Code code = ir_decode(sweep->ir, inst, args, literals);
    OpcodeFlags flags = opcode_info(code)->flags;
    if (!(flags & OP_PURE) || opcode_is(code, FAMILY_CHAIN) ||
        (flags & OP_SAMPLES && globals_flags(&sweep->context->globals, inst) & OP_READS))
        return 0;
    ARRAY_EACH (arg, *args)
        *arg = sweep_operand(sweep, *arg);
    /* A sample may take its level from the neighbours, and other blocks have other neighbours. */
    bool is_local = flags & (OP_NEEDS_QUAD | OP_MAY_NEED_QUAD);
    if (is_local)
        array_push(literals, sweep->block);
    Expression expression = {code,        mode,           type, args->items, literals->items,
                             args->count, literals->count};
    return is_local ? node_intern(&sweep->graph, &expression, sweep->block, NULL)
                    : node_apply(&sweep->graph, &expression);
}

/* Two phis of a loop's header share a node if they start equal and name the same ids on its back
 * edges. */
static NodeRef header_phi(Sweep *sweep, InstRef inst, NodeRef entry) {
    const Ir *ir = sweep->ir;
    Graph *graph = &sweep->graph;
    U32Array *key = &sweep->context->literals;
    key->count = 0;
    for (uint32_t i = 0; i + 1 < ir_arg_count(ir, inst); i += 2) {
        BlockRef from = cfg_block_named(sweep->cfg, ir, ir_arg_id(ir, inst, i + 1));
        if (from >= sweep->block) {
            array_push(key, from);
            array_push(key, ir_arg_id(ir, inst, i));
        }
    }
    array_push(key, sweep->block);
    if (key->count > UINT16_MAX)
        return sweep_carry_phi(sweep, inst, entry);
    Expression expression = {SpvOpPhi, 0,         node_at(graph, entry)->type, &entry, key->items,
                             1,        key->count};
    NodeRef twin = node_find(graph, &expression);
    return twin ? node_at(graph, twin)->number
                : node_equate(graph, &expression, sweep_carry_phi(sweep, inst, entry));
}

static NodeRef phi(Sweep *sweep, InstRef inst) {
    Edges edges = sweep_forward_edges(sweep, sweep->block);
    if (!edges.count)
        return 0;
    NodeRef entry = sweep_join_phi(sweep, edges, inst).what;
    return sweep_back_edges(sweep, sweep->block).count ? header_phi(sweep, inst, entry) : entry;
}

/* The node of an instruction that hands on a value made elsewhere, or 0. */
static NodeRef passed_on(Sweep *sweep, InstRef inst, const Type *type) {
    switch (ir_inst(sweep->ir, inst)->opcode) {
    case SpvOpVariable:
        return sweep_variable(sweep, inst, type);
    case SpvOpFunctionParameter:
        return sweep_parameter(sweep, inst, type);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
        return sweep_access_chain(sweep, inst, type);
    case SpvOpLoad:
        return sweep_load(sweep, inst, type);
    case SpvOpPhi:
        return phi(sweep, inst);
    case SpvOpUndef:
        return node_make_arbitrary(&sweep->graph, sweep_opaque(sweep, type));
    case SpvOpCopyObject:
        return sweep_operand(sweep, ir_arg_id(sweep->ir, inst, 0));
    default:
        return 0;
    }
}

/* Stops following each local whose pointer the instruction uses in a way that the sweep cannot see
 * through. `is_followed` says that the sweep knows where its resulting pointer leads. */
static void escape_operands(Sweep *sweep, InstRef inst, bool is_followed) {
    const Ir *ir = sweep->ir;
    for (uint32_t i = 0; sweep->locals && i < ir_arg_count(ir, inst); i++) {
        const Operand *operand = ir_arg(ir, inst, i);
        if (operand->form != FORM_ID)
            continue;
        InstRef definition = ir_definition(ir, operand->value);
        NodeRef node = sweep->records.items[sweep_record_of(sweep, definition)].node;
        if (ir_inst(ir, definition)->opcode == SpvOpVariable && ir_is_global(ir, definition) &&
            sweep->context->globals.followed.count)
            node = global_node(sweep, operand->value);
        if (!type_is(node_at(&sweep->graph, node)->type, TYPE_POINTER))
            continue;
        PointerUse use = pointer_use(ir, operand);
        if (use == POINTER_ESCAPES || (use == POINTER_DERIVED && !is_followed))
            sweep_escape(sweep, node);
    }
}

/* The number of a copy that may lose what the mode allows it to. */
static NodeRef loosened(Sweep *sweep, NodeRef node, Mode mode) {
    const Node *given = node_at(&sweep->graph, node);
    if (!(mode & ~given->mode) || type_is(given->type, TYPE_POINTER))
        return node;
    node = node_apply(&sweep->graph,
                      &(Expression){SpvOpCopyObject, mode, given->type, &node, NULL, 1, 0});
    return node_at(&sweep->graph, node)->number;
}

NodeRef sweep_relaxed(Sweep *sweep, NodeRef node) {
    return loosened(sweep, node, MODE_RELAXED_PRECISION);
}

/* Nothing sees through a pin: what the instruction computes may contradict it. Its equals follow
 * it; but not in a loop, which would lose its counter. */
static NodeRef pinned(Sweep *sweep, NodeRef node, InstRef inst) {
    Graph *graph = &sweep->graph;
    NodeRef number = node_at(graph, node)->number;
    const Value *computed = node_at(graph, node)->value;
    const Value *value =
        pins_of_result(&graph->arena, &sweep->context->globals.pins, inst, computed);
    if (!value || (value_equal(value, computed) && computed->assumes == ASSUMES_PINNED))
        return node;
    BlockRef origin = node_at(graph, node)->origin;
    bool is_in_loop = origin <= sweep->cfg->block_count && sweep->cfg->blocks[origin].loop;
    NodeRef pin = node_opaque(graph, value->type, origin, value);
    if (!computed && !node_at(graph, number)->is_arbitrary &&
        (!is_in_loop || node_at(graph, number)->code == SpvOpLoad))
        sweep_equate(sweep, number, pin);
    return pin;
}

/* Gives the newest record its node. A call has been swept already, and `returned` is its result. */
static void evaluate(Sweep *sweep, InstRef ref, const Type *type, NodeRef returned) {
    const Ir *ir = sweep->ir;
    const Inst *inst = ir_inst(ir, ref);
    const Globals *globals = &sweep->context->globals;
    Record *record = &sweep->records.items[sweep->records.count - 1];
    bool is_sound = type && ir_sound_definition(ir, inst->result) == ref;
    Mode mode = is_sound ? globals_mode(globals, ref) : 0;

    NodeRef node = !is_sound ? 0 : returned ? returned : passed_on(sweep, ref, type);
    if (node_at(&sweep->graph, node)->type != type)
        node = 0;
    /* A plain load that was followed only reads, and is the commonest instruction of all. */
    if (inst->opcode != SpvOpFunctionCall &&
        (!node || inst->opcode != SpvOpLoad || ir_arg_count(ir, ref) > 1))
        escape_operands(sweep, ref, node != 0);
    if (node && mode) {
        node = loosened(sweep, node, mode);
    } else if (!node && is_sound && inst->opcode != SpvOpCopyObject) {
        node = apply(sweep, ref, type, mode);
        record->is_written = node != 0;
    }
    if (!node)
        node = sweep_opaque(sweep, type);
    NodeRef known = sweep->nearest_equality ? sweep_equal_here(sweep, node) : node;
    record->node = is_sound ? pinned(sweep, sweep_refine(sweep, known, ref), ref) : node;
    record->is_written &= record->node == node;
}

void sweep_instruction(Sweep *sweep, InstRef ref) {
    const Inst *inst = ir_inst(sweep->ir, ref);
    sweep_add_record(sweep, ref);
    if (ir_may_hide_ids(inst))
        sweep->locals = 0;
    if (inst->flags & INST_DEBUG || inst->opcode == SpvOpLabel || inst->opcode == SpvOpFunction ||
        ir_is_global(sweep->ir, ref))
        return;
    const Type *type = type_declared(sweep->ir, inst->type);
    const Globals *globals = &sweep->context->globals;
    bool is_call = inst->opcode == SpvOpFunctionCall;
    NodeRef returned = is_call ? sweep_call(sweep, ref, type) : 0;
    OpcodeFlags flags = is_call ? summary_of_call(&sweep->context->summaries, ref)->flags
                                : ir_flags(sweep->ir, ref);
    sweep->endings += flags & OP_MAY_END && !deadness_is_sure(sweep->blocks[sweep->block].deadness);
    const GlobalSet *unnamed = is_call ? NULL : globals_reached_unnamed(globals, flags);
    if (unnamed)
        sweep_forget_globals(sweep, unnamed);
    if (inst->result && !type_is(type, TYPE_VOID)) {
        evaluate(sweep, ref, type, returned);
        sweep_hold(sweep);
    } else if (!is_call) {
        escape_operands(sweep, ref, false);
        if (pointer_writes_first_arg(inst->opcode))
            sweep_store(sweep, ref);
    }
}
