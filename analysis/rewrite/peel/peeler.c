#include "analysis/rewrite/peel/peeler.h"

IdRef peeler_copy_of(const Peeler *peeler, IdRef id) {
    IdRef copy = map_get(&peeler->copies, id);
    return copy ? copy : id;
}

IdRef peeler_copy_of_source(const Peeler *peeler, IdRef label) {
    return label == peeler->header ? peeler->copy_body : peeler_copy_of(peeler, label);
}

bool peeler_comes_from_region(const Peeler *peeler, InstRef phi, uint32_t pair) {
    return region_has_id(&peeler->region, ir_arg_id(peeler->ir, phi, pair + 1));
}

void peeler_add_pairs(Lines *lines, const Peeler *peeler, InstRef phi, bool inside) {
    for (uint32_t i = 0; i < ir_arg_count(peeler->ir, phi); i += 2) {
        if (peeler_comes_from_region(peeler, phi, i) == inside) {
            lines_id(lines, ir_arg_id(peeler->ir, phi, i));
            lines_id(lines, ir_arg_id(peeler->ir, phi, i + 1));
        }
    }
}

void peeler_add_copied_pairs(Peeler *peeler, InstRef phi) {
    for (uint32_t i = 0; i < ir_arg_count(peeler->ir, phi); i += 2) {
        if (peeler_comes_from_region(peeler, phi, i)) {
            lines_id(&peeler->before, peeler_copy_of(peeler, ir_arg_id(peeler->ir, phi, i)));
            lines_id(&peeler->before,
                     peeler_copy_of_source(peeler, ir_arg_id(peeler->ir, phi, i + 1)));
        }
    }
}

void peeler_replace_pairs(Peeler *peeler, InstRef phi, bool inside, IdRef value, IdRef source) {
    const Ir *ir = peeler->ir;
    bool is_placed = false;
    for (uint32_t i = 0; i < ir_arg_count(ir, phi); i += 2) {
        if (peeler_comes_from_region(peeler, phi, i) != inside)
            continue;
        if (is_placed) {
            patch_edit(&peeler->patch, spacing_remove_operand(ir, ir_arg(ir, phi, i)));
            patch_edit(&peeler->patch, spacing_remove_operand(ir, ir_arg(ir, phi, i + 1)));
        } else {
            patch_set_operand(&peeler->patch, ir_arg(ir, phi, i), value);
            patch_set_operand(&peeler->patch, ir_arg(ir, phi, i + 1), source);
        }
        is_placed = true;
    }
}

void peeler_retarget(Peeler *peeler, IdRef label, bool inside, IdRef target) {
    IR_EACH_USE (use, peeler->ir, label) {
        uint32_t opcode = ir_inst(peeler->ir, use->inst)->opcode;
        if ((opcode_has(opcode, OP_TERMINATOR) || opcode_is(opcode, FAMILY_MERGE)) &&
            region_has_inst(&peeler->region, use->inst) == inside)
            patch_set_operand(&peeler->patch, use, target);
    }
}

void peeler_add_label(Peeler *peeler, Lines *lines, IdRef label) {
    Str indent = lines->indent;
    lines->indent = spacing_indent(peeler->ir, ir_definition(peeler->ir, peeler->header));
    lines_start(lines, label, SpvOpLabel);
    lines->indent = indent;
}
