/* What a run is given, as plain data. A zeroed RunInputs runs the only entry point on zeros.
 * run_open copies what it needs. */
#pragma once
#include "analysis/base/pace.h"
#include "analysis/base/str.h"

#define RUN_EVERY_INVOCATION UINT32_MAX
#define RUN_DEFAULT_MAX_STEPS UINT64_C(250000000)
#define RUN_DEFAULT_MAX_BYTES (UINT64_C(2) << 30)

enum {
    RUN_DEFAULT_SUBGROUP_SIZE = 32,
    RUN_DEFAULT_LENGTH = 1024, /* of a runtime array */
    MAX_SUBGROUP_SIZE = 64,
    MAX_WORKGROUP_SIZE = 4096,
};

typedef enum {
    DATUM_TEXT,   /* one scalar, or several with commas between, as "; @assume" takes them */
    DATUM_LIST,   /* components, columns, elements or members, in order */
    DATUM_RECORD, /* members by name; the length of a runtime array; or an image's properties */
    DATUM_PIXELS, /* the texels of an image */
} DatumKind;

/* A value as a person wrote it. It takes its type from the place that it is given for. */
typedef struct Datum {
    DatumKind kind;
    Str name; /* of an item of a record */
    Str text; /* for pixels, four bytes each: red, green, blue and alpha */
    const struct Datum *items;
    uint32_t count;
    uint32_t width, height; /* of pixels */
} Datum;

typedef struct RunInput {
    Str place; /* "%17", "inNormal" or "lights[2].color" */
    Datum value;
    uint32_t invocation; /* RUN_EVERY_INVOCATION, or the one whose Input variable this is */
} RunInput;

/* The bytes of a buffer, laid out as the module says. A kernel's argument N is binding 0.N. */
typedef struct RunBuffer {
    bool is_push_constants;
    uint32_t set, binding;
    Str bytes;
} RunBuffer;

/* A zero stands for the default. Buffers come first, then the text's "; @assume", then `values` in
 * order; the last one to give a scalar wins. */
typedef struct RunInputs {
    Str entry;
    const RunInput *values;
    const RunBuffer *buffers;
    uint32_t value_count, buffer_count;
    uint32_t groups[3];         /* workgroups; for a vertex shader, the first counts vertices */
    uint32_t workgroup_size[3]; /* of a kernel that does not state it */
    uint32_t subgroup_size;
    uint64_t max_steps, max_bytes;
    /* The invocation whose Output variables are kept, and which is traced. Invocations are numbered
     * from 0, workgroup after workgroup, by their local index. A fragment is invocation 0; if it
     * needs a quad, 1 to 3 are its helpers to the right, below, and both. */
    uint32_t invocation;
    bool traces;
    Pacer *pacer; /* may be null. If it gives the decoding up, the run is RUN_BAD_MODULE */
} RunInputs;
