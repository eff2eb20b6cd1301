/* Instructions that give one value, and store another through their last operand. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/memory.h"

#include <math.h>

typedef struct TwoResults {
    const RunOp *steps[2]; /* the second may be null */
    Register given, stored;
    const Footprint *pointee;
} TwoResults;

/* Where GLSL.std.450 leaves it open, OpenCL.std keeps a fraction below 1, makes that of an infinity
 * zero, and gives an infinity or a NaN the exponent 0. */
static void mend_edges(Run *run, const RunOp *op, const TwoResults *two, uint64_t lane) {
    NumberFormat format = op->result.footprint->format;
    bool is_fraction = op->code == CODE_OPENCL(OpenCLstd_Fract);
    for (uint32_t i = 0; number_is_float(format) && i < footprint_scalars(two->given.footprint);
         i++) {
        Scalar operand = machine_get(run, op->args[0], i, lane),
               given = machine_get(run, two->given, i, lane);
        double x = number_to_double(format, operand.bits);
        if (is_fraction && isinf(x))
            given = (Scalar){operand.bits & number_float_layout(format).sign, operand.taint};
        else if (is_fraction && number_to_double(format, given.bits) == 1)
            given.bits--;
        else if (op->code == CODE_OPENCL(OpenCLstd_Frexp) && !isfinite(x))
            machine_set(run, two->stored, i, lane,
                        (Scalar){0, taint_if_undefined((given = operand).taint)});
        machine_set(run, two->given, i, lane, given);
    }
}

static void execute_two_results(Run *run, const RunOp *op) {
    const TwoResults *two = op->data;
    for (unsigned i = 0; i < 2 && two->steps[i]; i++)
        two->steps[i]->execute(run, two->steps[i]);
    EACH_LANE (lane, run->subgroup->active) {
        mend_edges(run, op, two, lane);
        machine_copy(run, op->result, lane, two->given, lane, 0);
        memory_store(run, machine_get(run, op->args[1], 0, lane), two->pointee, two->stored.slot,
                     lane);
    }
}

static Register pair_register(RunDecoder *decoder, const Footprint *first,
                              const Footprint *second) {
    Arena *arena = &decoder->run->arena;
    const Type *types[] = {first->type, second->type};
    FootprintMember members[] = {{.footprint = first},
                                 {.footprint = second, .offset = first->size}};
    Type type = {.kind = TYPE_STRUCT,
                 .count = 2,
                 .scalars = first->type->scalars + second->type->scalars,
                 .members =
                     (const Type *const *)arena_copy(arena, (const void *)types, 2, sizeof *types)};
    Footprint footprint = {.type = arena_copy(arena, &type, 1, sizeof type),
                           .kind = RUN_STRUCT,
                           .count = 2,
                           .cells = first->cells + second->cells,
                           .members = arena_copy(arena, members, 2, sizeof *members)};
    return decoder_register(decoder, arena_copy(arena, &footprint, 1, sizeof footprint));
}

/* The variant is the Code that gives both values as a pair, unless another gives the second. */
static void decode_two_results(RunDecoder *decoder, RunOp *op) {
    Code first = op->variant,
         second = op->code == CODE_OPENCL(OpenCLstd_Sincos)  ? CODE_OPENCL(OpenCLstd_Cos)
                  : op->code == CODE_OPENCL(OpenCLstd_Fract) ? CODE_OPENCL(OpenCLstd_Floor)
                                                             : 0;
    TwoResults *two = ARENA_NEW(&decoder->run->arena, TwoResults, 1);
    two->pointee = decoder_pointee(decoder, decoder_arg_id(decoder, op, 1), NULL);
    if (!decoder_expect(decoder,
                        footprint_scalars(two->pointee) && footprint_scalars(op->result.footprint)))
        return;
    Register pair = pair_register(decoder, op->result.footprint,
                                  decoder_footprint(decoder, two->pointee->type));
    two->given = machine_part(pair, 0);
    two->stored = machine_part(pair, 1);
    two->steps[0] = compute_step(decoder, first, second ? two->given : pair, op->args, 1);
    if (second)
        two->steps[1] = compute_step(decoder, second, two->stored, op->args, 1);
    op->data = two;
    op->execute = execute_two_results;
}

static const Handler rows[] = {
    {CODE_GLSL(GLSLstd450Modf), decode_two_results, .variant = CODE_GLSL(GLSLstd450ModfStruct)},
    {CODE_OPENCL(OpenCLstd_Modf), decode_two_results, .variant = CODE_GLSL(GLSLstd450ModfStruct)},
    {CODE_GLSL(GLSLstd450Frexp), decode_two_results, .variant = CODE_GLSL(GLSLstd450FrexpStruct)},
    {CODE_OPENCL(OpenCLstd_Frexp), decode_two_results, .variant = CODE_GLSL(GLSLstd450FrexpStruct)},
    {CODE_OPENCL(OpenCLstd_Sincos), decode_two_results, .variant = CODE_OPENCL(OpenCLstd_Sin)},
    {CODE_OPENCL(OpenCLstd_Fract), decode_two_results, .variant = CODE_GLSL(GLSLstd450Fract)},
};

const HandlerTable two_results_handlers = {rows, COUNT_OF(rows)};
