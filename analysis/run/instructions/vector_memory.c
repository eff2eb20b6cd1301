/* OpenCL.std's loads and stores of vectors through pointers to scalars. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/memory.h"

enum { ALIGNED = 1 }; /* three components take the room of four */

/* Halves in memory are wider floats in registers. */
static Scalar converted(Scalar value, NumberFormat from, NumberFormat to, Rounding rounding) {
    if (from.width != to.width && number_is_float(from) && number_is_float(to))
        value.bits = number_from_double(to, number_to_double(from, value.bits), rounding);
    return value;
}

/* Its data is the footprint of a scalar in memory. */
static void access_vector(Run *run, const RunOp *op, uint64_t lane) {
    const Footprint *scalar = op->data;
    bool stores = opcode_has(op->code, OP_WRITES);
    Register value = stores ? op_arg(op, 0) : op->result;
    NumberFormat held = value.footprint->format;
    Rounding rounding = (Rounding)(op_arg(op, 3).slot & ROUND_DOWN);
    uint32_t count = footprint_scalars(value.footprint), size = scalar->size;
    Scalar offset = machine_get(run, op_arg(op, stores), 0, lane);
    Scalar pointer = machine_get(run, op_arg(op, stores + 1), 0, lane);
    pointer.bits += offset.bits * (op->variant == ALIGNED && count == 3 ? 4 : count) * size;
    pointer.taint = taint_join(pointer.taint, offset.taint);
    Spot spot = memory_find(run, pointer, count * size, lane, stores);
    for (uint32_t i = 0; i < count; i++) {
        if (stores)
            memory_write(
                run, spot, i * size, scalar,
                converted(machine_get(run, value, i, lane), held, scalar->format, rounding), 0);
        else
            machine_set(run, value, i, lane,
                        converted(memory_read(run, spot, i * size, scalar, 0), scalar->format, held,
                                  rounding));
    }
}

static void decode_access(RunDecoder *decoder, RunOp *op) {
    bool stores = opcode_has(op->code, OP_WRITES);
    const Footprint *scalar =
        decoder_pointee(decoder, decoder_arg_id(decoder, op, stores + 1), NULL);
    uint32_t count = footprint_scalars((stores ? op_arg(op, 0) : op->result).footprint);
    decoder_expect(decoder, footprint_is_scalar(scalar) && count && count <= 16);
    op->data = scalar;
}

static const Handler rows[] = {
    {CODE_OPENCL(OpenCLstd_Vloadn), decode_access, access_vector},
    {CODE_OPENCL(OpenCLstd_Vload_half), decode_access, access_vector},
    {CODE_OPENCL(OpenCLstd_Vload_halfn), decode_access, access_vector},
    {CODE_OPENCL(OpenCLstd_Vloada_halfn), decode_access, access_vector, .variant = ALIGNED},
    {CODE_OPENCL(OpenCLstd_Vstoren), decode_access, access_vector},
    {CODE_OPENCL(OpenCLstd_Vstore_half), decode_access, access_vector},
    {CODE_OPENCL(OpenCLstd_Vstore_half_r), decode_access, access_vector},
    {CODE_OPENCL(OpenCLstd_Vstore_halfn), decode_access, access_vector},
    {CODE_OPENCL(OpenCLstd_Vstore_halfn_r), decode_access, access_vector},
    {CODE_OPENCL(OpenCLstd_Vstorea_halfn), decode_access, access_vector, .variant = ALIGNED},
    {CODE_OPENCL(OpenCLstd_Vstorea_halfn_r), decode_access, access_vector, .variant = ALIGNED},
};

const HandlerTable vector_memory_handlers = {rows, COUNT_OF(rows)};
