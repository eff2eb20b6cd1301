#include "analysis/check/passes/control.h"

#include "analysis/flow/facts.h"

static const Cfg *sound_cfg(Findings *findings, InstRef inst) {
    const Inst *record = ir_inst(findings->ir, inst);
    /* Raw words in the middle of a block may branch, and start another. */
    if (!record->block || ir_first_hiding_ids(findings->ir))
        return NULL;
    const Cfg *cfg = facts_cfg(findings->module, record->function);
    return cfg->incomplete ? NULL : cfg;
}

/* `block` is that of the use or, for a phi, the predecessor that the value comes from. */
static void check_available(Findings *findings, const Cfg *cfg, const Operand *use,
                            BlockRef block) {
    const Ir *ir = findings->ir;
    const Inst *definition = ir_inst(ir, findings_trusted(findings, use->value));
    BlockRef home = definition->function == cfg->function ? cfg_block(cfg, definition->block) : 0;
    if (!home || !cfg_is_reachable(cfg, block) || dom_dominates(cfg->dominators, home, block))
        return;
    Diagnostic *diagnostic =
        findings_add(findings, CHECK_DOMINANCE, findings_at(findings, use),
                     "%s does not dominate its use: a path to %s avoids %s, where it is defined",
                     findings_id(findings, use->value), findings_block(findings, cfg, block),
                     findings_block(findings, cfg, home));
    findings_relate_definition(findings, diagnostic, use->value);
    findings_doubt(findings, use->value);
}

void control_check_dominance(Findings *findings, const Operand *use) {
    const Cfg *cfg = sound_cfg(findings, use->inst);
    if (cfg)
        check_available(findings, cfg, use, cfg_block_of(cfg, findings->ir, use->inst));
}

/* Its place among the predecessors, or their count if it is none. */
static uint32_t predecessor_index(BlockList predecessors, BlockRef block) {
    uint32_t at = cfg_count_below(predecessors, block);
    return at < predecessors.count && predecessors.items[at] == block ? at : predecessors.count;
}

static bool check_parents(Findings *findings, const Cfg *cfg, InstRef phi, bool *named) {
    const Ir *ir = findings->ir;
    BlockRef block = cfg_block_of(cfg, ir, phi);
    BlockList predecessors = cfg->blocks[block].predecessors;
    for (uint32_t i = 1; i < ir_arg_count(ir, phi); i += 2) {
        const Operand *parent = ir_arg(ir, phi, i);
        uint32_t index = predecessor_index(predecessors, cfg_block_named(cfg, ir, parent->value));
        if (index == predecessors.count || named[index]) {
            Diagnostic *diagnostic = findings_add(
                findings, CHECK_PHI_PREDECESSORS, findings_at(findings, parent), "%s %s %s",
                findings_id(findings, parent->value),
                named[index] ? "is named twice as a predecessor of" : "does not branch to",
                findings_block(findings, cfg, block));
            ARRAY_EACH (predecessor, predecessors)
                findings_relate(findings, diagnostic,
                                ir_span(ir, cfg->blocks[*predecessor].terminator),
                                "the block is entered from here");
            return false;
        }
        named[index] = true;
    }
    for (uint32_t i = 0; i < predecessors.count; i++) {
        if (named[i])
            continue;
        Diagnostic *diagnostic =
            findings_add(findings, CHECK_PHI_PREDECESSORS, findings_at_opcode(findings, phi),
                         "OpPhi has no value for the predecessor %s",
                         findings_block(findings, cfg, predecessors.items[i]));
        findings_relate(findings, diagnostic,
                        ir_span(ir, cfg->blocks[predecessors.items[i]].terminator),
                        "it branches here");
        return false;
    }
    return true;
}

bool control_check_phi(Findings *findings, InstRef phi) {
    const Ir *ir = findings->ir;
    const Cfg *cfg = sound_cfg(findings, phi);
    if (!cfg)
        return true;
    BlockRef block = cfg_block_of(cfg, ir, phi);
    bool *named = memory_zeroed(cfg->blocks[block].predecessors.count + 1, sizeof *named);
    bool matches = check_parents(findings, cfg, phi, named);
    free(named);
    for (uint32_t i = 0; matches && i + 1 < ir_arg_count(ir, phi); i += 2)
        check_available(findings, cfg, ir_arg(ir, phi, i),
                        cfg_block_named(cfg, ir, ir_arg_id(ir, phi, i + 1)));
    return matches;
}
