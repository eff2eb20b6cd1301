#include "analysis/check/hazards/hazards.h"

#include "analysis/check/hazards/search.h"
#include "analysis/ir/pointer.h"

/* Looking at an instruction here costs a fraction of checking it. */
enum { LOOKS_PER_UNIT = 4 };

struct Hazards {
    Search search;
    Map stages;    /* by OpFunction */
    uint32_t next; /* of the instructions, and then of the barriers */
    Witnesses witnesses;
    bool has_run;
};

void hazards_free(Hazards *hazards) {
    if (!hazards)
        return;
    array_free(&hazards->search.barriers);
    map_free(&hazards->search.undecorated);
    map_free(&hazards->stages);
    witness_free(&hazards->witnesses);
    free(hazards);
}

static unsigned stage_of(const Ir *ir, InstRef entry_point) {
    uint64_t model = ir_arg_literal(ir, entry_point, 0);
    return (model == SpvExecutionModelFragment ? STAGE_HAS_QUADS : 0) |
           (model == SpvExecutionModelTessellationControl || workgroup_is_in_model(model)
                ? STAGE_HAS_WORKGROUPS
                : 0) |
           (model != SpvExecutionModelKernel ? STAGE_HAS_DESCRIPTORS : 0);
}

static void find_stages(Hazards *hazards) {
    const Ir *ir = hazards->search.ir;
    CallGraph graph = calls_graph(ir);
    InstList preamble = ir_preamble(ir);
    U32Array functions = {0};
    for (unsigned stage = 1; stage <= STAGE_HAS_DESCRIPTORS; stage <<= 1) {
        functions.count = 0;
        ARRAY_EACH (inst, preamble)
            if (ir_inst(ir, *inst)->opcode == SpvOpEntryPoint && stage_of(ir, *inst) & stage)
                array_push(&functions, calls_function_named(ir, ir_arg_id(ir, *inst, 1)));
        calls_reach(&graph, &functions);
        ARRAY_EACH (function, functions)
            if (*function)
                map_put(&hazards->stages, *function, map_get(&hazards->stages, *function) | stage);
    }
    array_free(&functions);
    calls_graph_free(&graph);
}

/* Whether it may lead to workgroup memory, or to one of several resources. */
static bool may_be_contended(const Ir *ir, IdRef id, unsigned stages) {
    const Type *type = type_of(ir, id);
    if (!type_is(type, TYPE_POINTER))
        return type_is(type, TYPE_OTHER);
    if (type->storage == SpvStorageClassWorkgroup)
        return true;
    if (type->storage == SpvStorageClassFunction || !(stages & STAGE_HAS_DESCRIPTORS))
        return false;
    const Inst *root = ir_inst(ir, pointer_root(ir, id));
    return root->opcode != SpvOpVariable ||
           type_is_array(type_pointee(ir, type_of(ir, root->result)));
}

/* No other instruction is checked, so a module without these need not wait for uniformity. One that
 * may do anything, as a call may, is not known to need anything. */
static bool may_be_hazard(const Ir *ir, InstRef inst, unsigned stages) {
    OpcodeFlags flags = ir_flags(ir, inst);
    if (flags & OP_UNKNOWN)
        return false;
    return flags & (OP_BARRIER | OP_NEEDS_QUAD) ||
           may_be_contended(ir, ir_arg_id(ir, inst, 0), stages) ||
           (ir_inst(ir, inst)->opcode == SpvOpCopyMemory &&
            may_be_contended(ir, ir_arg_id(ir, inst, 1), stages));
}

static bool look_at_instructions(Hazards *hazards, uint32_t budget) {
    Search *search = &hazards->search;
    const Ir *ir = search->ir;
    InstRef function = 0;
    unsigned stages = 0;
    for (; hazards->next < ir_count(ir); hazards->next++) {
        if (search->work >= budget)
            return false;
        search->work += hazards->next % LOOKS_PER_UNIT == 0;
        InstRef inst = ir_at_index(ir, hazards->next);
        const Inst *record = ir_inst(ir, inst);
        if (record->function != function)
            stages = map_get(&hazards->stages, function = record->function);
        if (!stages || !record->block || record->flags & INST_DEBUG ||
            !may_be_hazard(ir, inst, stages))
            continue;
        if (!search->uniformity) {
            if (!uniformity_advance(search->findings->module, budget))
                return false;
            search->uniformity = uniformity_find(search->findings->module);
        }
        divergence_check(search, inst, stages);
        if (stages & STAGE_HAS_WORKGROUPS)
            witness_note(search, inst);
    }
    return true;
}

bool hazards_advance(Hazards **state, Findings *findings, uint32_t budget) {
    /* An error anywhere, such as in a decoration, may make the uniform look varying. */
    if (findings->errors || ir_first_hiding_ids(findings->ir))
        return true;
    if (!*state) {
        *state = memory_zeroed(1, sizeof **state);
        (*state)->search = (Search){.findings = findings, .ir = findings->ir};
        find_stages(*state);
    }
    Hazards *hazards = *state;
    Search *search = &hazards->search;
    search->work = 0;
    if (!hazards->has_run) {
        if (!look_at_instructions(hazards, budget) ||
            !witness_advance(&hazards->witnesses, search, budget))
            return false;
        hazards->has_run = true;
        hazards->next = 0;
    }
    for (; hazards->next < search->barriers.count && search->work < budget; hazards->next++)
        if (!search->barriers.items[hazards->next].is_cleared)
            divergence_report_barrier(search, search->barriers.items[hazards->next]);
    return hazards->next == search->barriers.count;
}
