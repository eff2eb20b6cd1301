/* The folder's own functions, compiled into loops over bare bits, for whoever computes a great
 * deal. They cover booleans and 32-bit numbers without float controls. Other scalars go one
 * at a time, and fold does the rest.
 *
 * A scalar is the low half of a 64-bit word. The high half is the caller's: a loop only says
 * whether any operand had something there, and leaves it clear in the results. */
#pragma once
#include "analysis/eval/fold/fold.h"

enum { MAX_BULK_OPERANDS = 4 };

/* What a loop has met. */
enum {
    BULK_FLAGGED = 1 << 0, /* an operand whose high half is not clear */
    BULK_NAN = 1 << 1,     /* among the results */
    BULK_FAILED = 1 << 2,  /* a result that is undefined or unknown; none can be trusted */
};

typedef struct Bulk Bulk;
/* Computes `count` operations that lie side by side, the first at the bulk's offsets from `words`.
 * No result may overlap an operand. */
typedef unsigned BulkLoop(const Bulk *bulk, uint64_t *words, size_t count);

struct Bulk {
    BulkLoop *loop;                     /* null if the operation has none */
    const struct Semantics *scalar_row; /* null unless bulk_scalar can compute it */
    /* The caller sets these. Where an operation is not lanewise, the scalars of one vector or
     * matrix are `step` words apart. An operand that it lacks must be like the first. */
    uint32_t result, operands[MAX_BULK_OPERANDS];
    uint32_t step;
    Arena *arena; /* for the text of a failure, which is of no use */
    /* Private. */
    uint32_t mask;
    const Operation *operation;
    uint8_t sizes[MAX_BULK_OPERANDS][2], only_size;
};

/* Borrows the operation, whose values are not read. */
Bulk bulk_of(const Operation *operation);
/* One operation on the bits of scalars of any width, under any controls. False if the result is
 * undefined or unknown. Needs only the bulk's arena. */
bool bulk_scalar(const Bulk *bulk, const uint64_t *operands, uint64_t *result);
