/* A view of a value in a run: in a register, in memory or in the trace. It reads the bits only when
 * asked, so a view of a huge buffer is cheap. It lasts until the run next advances.
 * A zeroed RunValue is no value, and every function accepts it. */
#pragma once
#include "analysis/ir/type.h"

typedef enum {
    RUN_NO_VALUE,
    RUN_BOOL,
    RUN_INT,
    RUN_FLOAT,
    RUN_POINTER,
    RUN_VECTOR,
    RUN_MATRIX,
    RUN_ARRAY,
    RUN_RUNTIME_ARRAY,
    RUN_STRUCT,
    RUN_IMAGE,
    RUN_SAMPLER,
    RUN_SAMPLED_IMAGE,
    RUN_OPAQUE,
} RunValueKind;

typedef struct RunValue {
    /* Private. */
    const struct Run *run;
    const struct Footprint *footprint;
    const uint64_t *cells;     /* null where all is zero */
    const uint64_t *registers; /* of the invocation, for following a pointer */
    uint32_t width, step, offset, size, object;
} RunValue;

typedef enum { SCALAR_DEFINED, SCALAR_UNSET, SCALAR_UNDEFINED } ScalarState;

typedef struct RunScalar {
    uint64_t bits;
    NumberFormat format;
    ScalarState state;
} RunScalar;

RunValueKind run_value_kind(RunValue value);
/* Null for no value. */
const Type *run_value_type(RunValue value);
/* Its components, columns, elements or members; 0 for anything else. */
uint32_t run_value_count(RunValue value);
RunValue run_value_part(RunValue value, uint64_t index);
/* A struct's member as a path spells it; else empty. */
Str run_value_part_name(RunValue value, uint32_t index);
/* Of a boolean, a number or a pointer. */
RunScalar run_value_scalar(RunValue value);
/* What a pointer points to now; no value if that is nothing. */
RunValue run_value_pointee(RunValue value);
/* Appends "42", "(1.0, undefined, unset)", "&lights[2].color" or an image's name. Past
 * `most_scalars` it ends in "…". */
void run_value_write(Builder *out, RunValue value, uint32_t most_scalars);
