/* Finds what the entry point uses, and gives the globals among that their values and memory. */
#include "analysis/run/decode/functions.h"
#include "analysis/run/decode/variables.h"
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/image.h"

static void use(RunDecoder *decoder, IdRef id, U32Array *pending) {
    if (id && !decoder->run->ids[id].is_used) {
        decoder->run->ids[id].is_used = true;
        array_push(pending, id);
    }
}

static void use_operands(RunDecoder *decoder, InstRef inst, U32Array *pending) {
    const Operand *operands = ir_operands(decoder->ir, inst);
    for (uint32_t i = 0; i < ir_inst(decoder->ir, inst)->operand_count; i++)
        use(decoder, operands[i].form == FORM_ID ? operands[i].value : 0, pending);
}

static void use_roots(RunDecoder *decoder, U32Array *pending) {
    const Ir *ir = decoder->ir;
    IdRef entry = ir_inst(ir, decoder->functions.items[0])->result;
    use_operands(decoder, decoder->run->dispatch.entry_point, pending);
    IR_EACH_ANNOTATION (target, ir, entry)
        if (ir_inst(ir, target->inst)->opcode == SpvOpExecutionModeId)
            use_operands(decoder, target->inst, pending);
    for (InstRef inst = ir_at_index(ir, 0); inst && !ir_inst(ir, inst)->function;
         inst = ir_next(ir, inst)) {
        IdRef id = ir_inst(ir, inst)->result;
        if (grammar_is_constant(ir_inst(ir, inst)->opcode) &&
            annotation_has(ir, id, SpvDecorationBuiltIn)) {
            decoder->workgroup_size = id;
            use(decoder, id, pending);
        }
    }
}

static void find_uses(RunDecoder *decoder) {
    const Ir *ir = decoder->ir;
    U32Array pending = {0};
    use_roots(decoder, &pending);
    while (pending.count) {
        InstRef definition = ir_sound_definition(ir, pending.items[--pending.count]);
        if (ir_inst(ir, definition)->opcode == SpvOpFunction) {
            if (definition != decoder->functions.items[0])
                array_push(&decoder->functions, definition);
            IR_EACH_IN_FUNCTION (inst, ir, definition)
                if (!ir_only_describes(ir, inst))
                    use_operands(decoder, inst, &pending);
        } else if (ir_is_global(ir, definition)) {
            use_operands(decoder, definition, &pending);
        }
    }
    array_free(&pending);
}

static void decode_sampler(RunDecoder *decoder, IdRef id, Register value) {
    static const Wrapping wrappings[] = {WRAP_CLAMP, WRAP_CLAMP, WRAP_BORDER, WRAP_REPEAT,
                                         WRAP_MIRROR};
    Run *run = decoder->run;
    const Ir *ir = decoder->ir;
    uint32_t handle = image_add(run, NULL, id, str_copy(&run->arena, ir_id_name(ir, id)));
    run->images.items[handle]->sampler = (RunSampler){
        .wrap = wrappings[ir_arg_literal(ir, decoder->inst, 0) % COUNT_OF(wrappings)],
        .is_unnormalized = !ir_arg_literal(ir, decoder->inst, 1),
        .is_linear = ir_arg_literal(ir, decoder->inst, 2) == SpvSamplerFilterModeLinear,
    };
    machine_fill(run, value, 0, handle);
}

static void compute_constant(RunDecoder *decoder) {
    Code code = ir_code(decoder->ir, decoder->inst, &(uint32_t){0});
    bool is_computable =
        opcode_has(code, OP_SPECIALIZABLE) || fold_can_compute(code) || code == SpvOpUndef;
    RunOp op = is_computable ? instructions_decode(decoder) : (RunOp){0};
    if (op.execute)
        decoder_evaluate(decoder, &op);
    else
        decoder_fail(decoder,
                     "a run cannot compute this constant; give it a value with an assumption");
}

static void decode_constant(RunDecoder *decoder, IdRef id) {
    Run *run = decoder->run;
    uint32_t opcode = ir_inst(decoder->ir, decoder->inst)->opcode;
    Register value = decoder_value(decoder, id);
    if (opcode_is(opcode, FAMILY_LITERAL) && opcode_has(opcode, OP_SPEC_CONSTANT))
        variables_add_constant(decoder, id);
    if (run->ids[id].is_constant)
        return;
    bool is_true = opcode == SpvOpConstantTrue || opcode == SpvOpSpecConstantTrue;
    if (opcode_is(opcode, FAMILY_LITERAL))
        machine_set(run, value, 0, 0,
                    (Scalar){is_true ? 1 : ir_arg_literal(decoder->ir, decoder->inst, 0), 0});
    else if (opcode == SpvOpConstantSampler)
        decode_sampler(decoder, id, value);
    else
        compute_constant(decoder);
    run->ids[id].is_constant = true;
}

void globals_decode(RunDecoder *decoder) {
    const Ir *ir = decoder->ir;
    Run *run = decoder->run;
    RunOp blamed = {0};
    run->op = &blamed;
    find_uses(decoder);
    for (InstRef ref = ir_at_index(ir, 0); ref && decoder_is_sound(decoder);
         ref = ir_next(ir, ref)) {
        const Inst *inst = ir_inst(ir, ref);
        if (!ir_is_global(ir, ref) || !inst->type || !run->ids[inst->result].is_used)
            continue;
        blamed.inst = decoder->inst = ref;
        if (opcode_is(inst->opcode, FAMILY_VARIABLE))
            variables_add_global(decoder, inst->result);
        else
            decode_constant(decoder, inst->result);
    }
    InstRef parameter = decoder->functions.items[0];
    for (uint32_t i = 0;
         decoder_is_sound(decoder) && (parameter = functions_next_parameter(ir, parameter)); i++) {
        blamed.inst = decoder->inst = parameter;
        variables_add_argument(decoder, ir_inst(ir, parameter)->result, i);
    }
    run->op = NULL;
}
