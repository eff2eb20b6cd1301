/* Compiles a row into its BulkLoop. The row and the formats are constants there, so the compiler
 * inlines the row's functions, and drops all that they work out about assumptions. */
#pragma once
#include "analysis/eval/fold/table.h"

#include <math.h>

#define LOOP_INLINE static inline __attribute__((always_inline))

LOOP_INLINE FoldSite loop_site(const Bulk *bulk, const Semantics *row, NumberEncoding encoding) {
    return (FoldSite){.arena = bulk->arena,
                      .operation = bulk->operation,
                      .row = row,
                      .mode = bulk->operation->mode & MODE_KERNEL,
                      .format = {(uint8_t)encoding, 32},
                      .is_bare = true};
}

LOOP_INLINE Lane loop_operand(uint64_t word, NumberEncoding encoding) {
    uint32_t bits = (uint32_t)word;
    float single;
    memcpy(&single, &bits, sizeof single);
    return (Lane){.bits = bits, .real = single, .format = {(uint8_t)encoding, 32}, .known = true};
}

LOOP_INLINE unsigned loop_outcome(const FoldSite *at, Lane result) {
    return (!result.known || at->undefined ? BULK_FAILED : 0) |
           (number_is_float(result.format) && isnan(result.real) ? BULK_NAN : 0);
}

/* A row that reads floats has `encoding` NUMBER_FLOAT. Of an integer, only the width is read. */
LOOP_INLINE unsigned loop_lanes(const Bulk *bulk, uint64_t *words, size_t count,
                                const Semantics *row, NumberEncoding encoding) {
    uint64_t *restrict results = words + bulk->result;
    const uint64_t *a = words + bulk->operands[0], *b = words + bulk->operands[1];
    const uint64_t *c = words + bulk->operands[2], *d = words + bulk->operands[3];
    const bool has_third = bulk->operation->count > 2;
    const uint32_t mask = bulk->mask;
    const FoldSite site = loop_site(bulk, row, encoding);
    uint64_t seen = 0;
    unsigned outcome = 0;
    size_t i = 0;
    do {
        FoldSite at = site;
        const Lane x[MAX_OPERANDS] = {loop_operand(a[i], encoding), loop_operand(b[i], encoding),
                                      loop_operand(has_third ? c[i] : 0, encoding),
                                      loop_operand(d[i], encoding)};
        Lane result = lane_apply(&at, row, x, true);
        seen |= a[i] | b[i];
        outcome |= loop_outcome(&at, result);
        results[i] = (uint32_t)result.bits & mask;
    } while (++i < count);
    for (i = 0; __builtin_expect(has_third, false) && i < count; i++)
        seen |= c[i] | d[i];
    return outcome | (seen >> 32 ? BULK_FLAGGED : 0);
}

#define LOOP_JOIN(a, b) a##b
#define LOOP_NAMED(line) LOOP_JOIN(loop_of_line_, line)
/* In a file of rows, the loop of the row on this line. */
#define LOOP_NAME LOOP_NAMED(__LINE__)

/* `driver` is loop_lanes or the like. The rest initializes the row. */
#define LOOP_DEFINE(driver, encoding, ...)                                                         \
    __attribute__((flatten)) static unsigned LOOP_NAME(const Bulk *bulk, uint64_t *words,          \
                                                       size_t count) {                             \
        static const Semantics row = {__VA_ARGS__};                                                \
        return driver(bulk, words, count, &row, encoding);                                         \
    }
