#include "analysis/run/decode/functions.h"

#include "analysis/ir/calls.h"
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/finding.h"

InstRef functions_next_parameter(const Ir *ir, InstRef inst) {
    do
        inst = ir_next(ir, inst);
    while (ir_only_describes(ir, inst));
    return ir_inst(ir, inst)->opcode == SpvOpFunctionParameter ? inst : 0;
}

bool functions_has_body(const Ir *ir, InstRef function) {
    return ir_inst(ir, ir_previous(ir, ir_last_of(ir, function)))->block;
}

/* The order of blocks */

/* A header's merge block and continue target come before its successors. */
static BlockRef structured_successor(const RunDecoder *decoder, BlockRef ref, uint32_t index) {
    const Block *block = &decoder->cfg->blocks[ref];
    if (index >= 2)
        return block->successors.items[block->successors.count - 1 - (index - 2)];
    return cfg_block_named(decoder->cfg, decoder->ir, ir_arg_id(decoder->ir, block->merge, index));
}

/* In reverse postorder over those edges, each construct lies before its merge block, and a loop's
 * body before its continue target. Without merges, the CFG's own order keeps loops together. */
static void order_blocks(RunDecoder *decoder, U32Array *order) {
    const Cfg *cfg = decoder->cfg;
    U32Array path = {0}, visits = {0};
    decoder->is_structured = false;
    for (BlockRef block = 1; block <= cfg->reachable_count; block++)
        decoder->is_structured |= cfg->blocks[block].merge != 0;
    array_extend_to(&visits, cfg->block_count + 1);
    for (BlockRef block = cfg->reachable_count; block && !decoder->is_structured; block--)
        array_push(order, block);
    if (decoder->is_structured)
        array_push(&path, 1);
    while (path.count) {
        BlockRef block = path.items[path.count - 1];
        uint32_t index = visits.items[block]++;
        if (index >= cfg->blocks[block].successors.count + 2) {
            array_push(order, block);
            path.count--;
            continue;
        }
        BlockRef next = structured_successor(decoder, block, index);
        if (cfg_is_reachable(cfg, next) && !visits.items[next])
            array_push(&path, next);
    }
    decoder->positions.count = 0;
    array_extend_to(&decoder->positions, cfg->block_count + 1);
    for (uint32_t i = 0; i < order->count; i++)
        decoder->positions.items[order->items[i]] = order->count - i;
    array_free(&path);
    array_free(&visits);
}

/* Lanes on a back edge wait for the rest of the loop. Of equal ranks, an inner header's goes first.
 */
RunEdge *functions_edge(RunDecoder *decoder, IdRef label) {
    const Cfg *cfg = decoder->cfg;
    InstRef source = ir_inst(decoder->ir, decoder->inst)->block;
    BlockRef target = cfg_block_named(cfg, decoder->ir, label);
    RunEdge *edge = decoder_edge(decoder, source, cfg->blocks[target].label);
    uint32_t from = decoder->positions.items[cfg_block(cfg, source)],
             to = decoder->positions.items[target];
    decoder_expect(decoder, to);
    const Loop *loop = &cfg->loops[cfg->blocks[target].loop];
    if (!decoder->is_structured && loop->header == target && to <= from)
        from = loop->last;
    edge->rank = map_pair(to > from ? 2 * to : 2 * from + 1, ~to);
    return edge;
}

/* Ops */

static void execute_unsupported(Run *run, const RunOp *op) {
    const Ir *ir = run->ir;
    const Inst *inst = ir_inst(ir, op->inst);
    Str name = text_view(ir->text, grammar_is_extended(inst->opcode)
                                       ? ir_operand_span(ir, ir_arg(ir, op->inst, 1))
                                       : ir_opcode_span(ir, op->inst));
    Str id = ir_id_name(ir, inst->result);
    const char *what = op->code == SpvOpFunctionCall ? " of an imported function" : "";
    if (op->result.footprint->cells)
        finding_abort(run, RUN_UNSUPPORTED,
                      "%.*s%s cannot be executed; assume a value for %.*s to go on", STR_ARG(name),
                      what, STR_ARG(id));
    else
        finding_abort(run, RUN_UNSUPPORTED, "%.*s%s cannot be executed", STR_ARG(name), what);
}

static void decode_instruction(RunDecoder *decoder) {
    Run *run = decoder->run;
    IdRef result = ir_inst(decoder->ir, decoder->inst)->result;
    OpcodeFlags flags = ir_flags(decoder->ir, decoder->inst);
    RunOp op = instructions_decode(decoder);
    /* A result that is assumed, or that is known already, needs its op only for the effects. */
    if (run->ids[result].is_constant && !opcode_is(op.code, FAMILY_VARIABLE) &&
        (!op.execute || !(flags & OP_EFFECTS)))
        decoder_as_nothing(decoder, &op);
    else if (!op.execute)
        op.execute = execute_unsupported;
    run->needs_quad |=
        (flags & (OP_NEEDS_QUAD | OP_UNKNOWN)) == OP_NEEDS_QUAD || opcode_is(op.code, FAMILY_QUAD);
    array_push(&run->ops, op);
}

static void decode_block(RunDecoder *decoder, const Block *block) {
    const Ir *ir = decoder->ir;
    IR_EACH_IN_BLOCK (inst, ir, block->label) {
        decoder->inst = inst;
        decoder->run->op_of[inst] = decoder->run->ops.count + 1;
        if (inst != block->label && inst != block->merge && !ir_is_global(ir, inst) &&
            !ir_only_describes(ir, inst))
            decode_instruction(decoder);
        if (!pace_tick(&(Pace){.pacer = decoder->inputs->pacer}))
            decoder_fail(decoder, "the decoding was given up");
        if (inst == block->terminator || !decoder_is_sound(decoder))
            return;
    }
    decoder_fail(decoder, "the block has no terminator");
}

static void decode_function(RunDecoder *decoder, InstRef function) {
    const Ir *ir = decoder->ir;
    Run *run = decoder->run;
    decoder->inst = function;
    decoder->cfg = cfg_build(&run->arena, ir, function);
    if (decoder->cfg->incomplete || !decoder->cfg->reachable_count) {
        decoder_fail(decoder, "a block of this function lacks its terminator or its label");
        return;
    }
    run->ids[ir_inst(ir, function)->result].cfg = decoder->cfg;
    for (InstRef inst = function; inst; inst = functions_next_parameter(ir, inst))
        run->op_of[inst] = run->ops.count + 1;
    U32Array order = {0};
    order_blocks(decoder, &order);
    while (order.count && decoder_is_sound(decoder))
        decode_block(decoder, &decoder->cfg->blocks[order.items[--order.count]]);
    array_free(&order);
}

static void link_edges(RunDecoder *decoder) {
    Run *run = decoder->run;
    ARRAY_EACH (move, decoder->edge_moves)
        move->edge->move_count++;
    ARRAY_EACH (edge, decoder->edges) {
        (*edge)->target = run->op_of[(*edge)->target] - 1;
        (*edge)->moves = ARENA_NEW(&run->arena, Move, (*edge)->move_count);
        (*edge)->is_light = (*edge)->move_count <= MAX_QUICK_CELLS;
        (*edge)->move_count = 0;
    }
    ARRAY_EACH (move, decoder->edge_moves) {
        move->edge->moves[move->edge->move_count++] = move->move;
        move->edge->is_light &= move->move.cells <= MAX_QUICK_CELLS;
    }
}

void functions_decode(RunDecoder *decoder) {
    CallGraph graph = calls_graph(decoder->ir);
    ARRAY_EACH (function, decoder->functions) {
        decoder->inst = *function;
        if (calls_node(&graph, *function)->is_below_cycle)
            decoder_fail(decoder,
                         "this function is reached through recursion, which SPIR-V forbids");
        if (decoder_is_sound(decoder) && functions_has_body(decoder->ir, *function))
            decode_function(decoder, *function);
    }
    calls_graph_free(&graph);
    link_edges(decoder);
}
