/* One instruction whose types are being checked, and the ways to say what is wrong with it.
 * Each reporting function returns false, so that checks chain with && and stop at one error. */
#pragma once
#include "analysis/check/findings.h"

/* Every id of the instruction is trusted, and of the right kind. */
typedef struct Subject {
    Findings *findings;
    const Ir *ir;
    InstRef inst;
    const Type *result; /* null if it has no result type */
} Subject;

/* Null if it is no id, or its type is in doubt. */
const Type *mismatch_type_of(const Subject *subject, uint32_t arg);
/* Types that we cannot see into, such as cooperative matrices, are the validator's. */
static inline bool mismatch_can_judge(const Type *type) {
    return type && type->kind != TYPE_OTHER;
}

/* "%x is T, but OpX needs NEED", where `need` may be followed by a type. */
bool mismatch_operand(const Subject *subject, uint32_t arg, const char *need, const Type *type);
/* "the result type is T, but OpX gives NEED". The result is in doubt from then on. */
bool mismatch_result(const Subject *subject, const char *need, const Type *type);
/* True if the argument has this type, or either is unknown; else as mismatch_operand. */
bool mismatch_expect(const Subject *subject, uint32_t arg, const char *role, const Type *type);
/* The same for the result. */
bool mismatch_expect_result(const Subject *subject, const Type *type);
/* "OWNER has N PARTs, but M are given", for the arguments from `first` on. */
bool mismatch_count(const Subject *subject, uint32_t first, uint32_t needed, const char *owner,
                    const char *parts);
