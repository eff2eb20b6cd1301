/* From a node's simpler form to an instruction that could be written in its place. */
#include "analysis/flow/image_offset.h"
#include "analysis/flow/replacement.h"
#include "analysis/flow/state.h"

/* Prefers an id that the instruction names already. */
static SimplifiedOperand operand_for(Module *module, const Sweep *sweep, InstRef inst,
                                     NodeRef node) {
    enum { MAX_ARGS_TRIED = 8 };
    const Ir *ir = module->ir;
    const Graph *graph = &sweep->graph;
    NodeRef number = node_at(graph, node)->number;
    if (node_at(graph, number)->code == NODE_CONSTANT)
        return (SimplifiedOperand){.constant = node_at(graph, number)->value};
    bool args_dominate = ir_inst(ir, inst)->opcode != SpvOpPhi;
    for (uint32_t i = 0; args_dominate && i < MAX_ARGS_TRIED; i++) {
        IdRef id = ir_arg_id(ir, inst, i);
        RecordRef record = sweep_record_of(sweep, ir_sound_definition(ir, id));
        if (record < sweep_record_of(sweep, inst) &&
            node_at(graph, sweep->records.items[record].node)->number == number)
            return (SimplifiedOperand){.id = id};
    }
    return (SimplifiedOperand){.id = facts_holder(module, inst, number)};
}

static Simplified copy_of(Arena *arena, Module *module, const Sweep *sweep, InstRef inst,
                          Simpler simpler) {
    SimplifiedOperand source = operand_for(module, sweep, inst, simpler.node);
    if (!source.id && !source.constant)
        return (Simplified){0};
    return (Simplified){SpvOpCopyObject, arena_copy(arena, &source, 1, sizeof source), 1,
                        simpler.assumes};
}

static IdRef import_of(const Ir *ir, SetRef set) {
    InstList preamble = ir_preamble(ir);
    ARRAY_EACH (inst, preamble) {
        IdRef id = ir_inst(ir, *inst)->result;
        if (ir_import(ir, id).set == set && ir_sound_definition(ir, id))
            return id;
    }
    return 0;
}

static Simplified instruction_of(Arena *arena, Module *module, const Sweep *sweep, InstRef inst,
                                 Simpler simpler) {
    const Graph *graph = &sweep->graph;
    const Node *node = node_at(graph, simpler.node);
    SimplifiedOperand *operands =
        ARENA_NEW(arena, SimplifiedOperand, 2U + node->arg_count + node->literal_count);
    Simplified simplified = {node->code, operands, 0, simpler.assumes};
    if (node->code >= CODE_GLSL(0)) {
        SetRef set = node->code >= CODE_OPENCL(0) ? grammar.opencl : grammar.glsl;
        const GrammarEntry *entry =
            grammar_by_value(&grammar.sets[set].instructions, node->code & UINT16_MAX);
        operands[0].id = import_of(module->ir, set);
        if (!entry || !operands[0].id)
            return (Simplified){0};
        operands[1].word = str_of(entry->name);
        simplified.opcode = SpvOpExtInst;
        simplified.count = 2;
    }
    if (!replacement_keeps_decorations(module->ir, inst, simplified.opcode))
        return (Simplified){0};
    for (uint32_t i = 0; i < node->arg_count; i++) {
        SimplifiedOperand operand =
            operand_for(module, sweep, inst, node_args(graph, simpler.node)[i]);
        if (!operand.id && !operand.constant)
            return (Simplified){0};
        operands[simplified.count++] = operand;
    }
    for (uint32_t i = 0; i < node->literal_count; i++)
        operands[simplified.count++].word =
            str_format(arena, "%u", node_literals(graph, simpler.node)[i]);
    return simplified;
}

Simplified facts_simplified(Arena *arena, Module *module, InstRef inst) {
    Simplified offset = image_offset_simplified(arena, module, inst);
    Fact fact = facts_of(module, inst);
    if (offset.opcode || !fact.node || (fact.value && fact.value->complete))
        return offset;

    const Sweep *sweep = module_sweep_to(module, inst);
    if (!sweep)
        return offset;
    const Record *record = &sweep->records.items[sweep_record_of(sweep, inst)];
    Simpler simpler = {0};
    if (record->is_written)
        simpler = node_detail(&sweep->graph, fact.node)->simpler;
    else if (ir_inst(module->ir, inst)->opcode == SpvOpPhi &&
             node_at(&sweep->graph, fact.number)->origin < record->block)
        simpler = (Simpler){.node = fact.number, .is_copy = true};
    if (!simpler.node)
        return module->baseline ? facts_simplified(arena, module->baseline, inst) : (Simplified){0};
    return simpler.is_copy ? copy_of(arena, module, sweep, inst, simpler)
                           : instruction_of(arena, module, sweep, inst, simpler);
}
