/* Instructions that give one value, and store another through their last operand. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/memory.h"

#include <math.h>

/* Where GLSL.std.450 leaves it open, OpenCL.std keeps a fraction below 1, makes that of an infinity
 * or a zero the zero of its sign, and gives an infinity or a NaN the exponent 0. */
static void mend_edges(Code code, NumberFormat format, Scalar operand, Scalar both[2]) {
    double x = number_to_double(format, operand.bits);
    if (code == CODE_OPENCL(OpenCLstd_Fract) && (isinf(x) || x == 0)) {
        both[0] = (Scalar){operand.bits & number_float_layout(format).sign, operand.taint};
    } else if (code == CODE_OPENCL(OpenCLstd_Fract)) {
        both[0].bits -= number_to_double(format, both[0].bits) == 1;
    } else if (code == CODE_OPENCL(OpenCLstd_Frexp) && !isfinite(x)) {
        both[0] = operand;
        both[1] = (Scalar){0, taint_if_undefined(operand.taint)};
    }
}

/* Its data is the footprint of what it stores. Its variant is the Code that gives the first value,
 * or both as a pair. */
static void split(Run *run, const RunOp *op, uint64_t lane) {
    const Footprint *pointee = op->data, *stored = footprint_component(pointee);
    const Type *type = footprint_component(op->result.footprint)->type;
    Code second = op->code == CODE_OPENCL(OpenCLstd_Sincos) ? CODE_OPENCL(OpenCLstd_Cos)
                                                            : CODE_OPENCL(OpenCLstd_Floor);
    Spot spot =
        memory_find(run, machine_get(run, op_arg(op, 1), 0, lane), pointee->size, lane, true);
    for (uint32_t i = 0; i < footprint_scalars(pointee); i++) {
        Scalar x = machine_get(run, op_arg(op, 0), i, lane), both[2];
        if (opcode_info(op->variant)->result & SHAPE_PAIR) {
            compute_both(run, op->variant, (const Type *[]){type, stored->type}, x, both);
        } else {
            both[0] = compute_scalar(run, op->variant, type, type, x, x);
            both[1] = compute_scalar(run, second, type, type, x, x);
        }
        mend_edges(op->code, type->format, x, both);
        machine_set(run, op->result, i, lane, both[0]);
        memory_write(run, spot, i * pointee->stride, stored, both[1], 0);
    }
}

static void decode_split(RunDecoder *decoder, RunOp *op) {
    const Footprint *pointee = decoder_pointee(decoder, decoder_arg_id(decoder, op, 1), NULL);
    decoder_expect(decoder, type_is_scalar(footprint_component(pointee)->type) &&
                                footprint_component(op->result.footprint)->kind == RUN_FLOAT);
    op->data = pointee;
}

static const Handler rows[] = {
    {CODE_GLSL(GLSLstd450Modf), decode_split, split, .variant = CODE_GLSL(GLSLstd450ModfStruct)},
    {CODE_OPENCL(OpenCLstd_Modf), decode_split, split, .variant = CODE_GLSL(GLSLstd450ModfStruct)},
    {CODE_GLSL(GLSLstd450Frexp), decode_split, split, .variant = CODE_GLSL(GLSLstd450FrexpStruct)},
    {CODE_OPENCL(OpenCLstd_Frexp), decode_split, split,
     .variant = CODE_GLSL(GLSLstd450FrexpStruct)},
    {CODE_OPENCL(OpenCLstd_Sincos), decode_split, split, .variant = CODE_OPENCL(OpenCLstd_Sin)},
    {CODE_OPENCL(OpenCLstd_Fract), decode_split, split, .variant = CODE_GLSL(GLSLstd450Fract)},
};

const HandlerTable two_results_handlers = {rows, COUNT_OF(rows)};
