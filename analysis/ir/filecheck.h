/* The comments that make a module a test for lit and FileCheck: "; RUN: ..." and "; CHECK: ...". */
#pragma once
#include "analysis/ir/ir.h"

/* The value of the first such option, as in "--target-env", on the RUN lines above the first
 * instruction; empty if there is none. */
Str filecheck_run_option(const Ir *ir, Str option);

typedef struct CheckedId {
    Span span;
    IdRef id;
} CheckedId;

typedef ARRAY(CheckedId) CheckedIds;

/* Appends the ids that the module defines and that CHECK lines name, in order. Lines with a prefix
 * that a RUN line gives to FileCheck count too. Reads all comments in the span, which must start
 * with a line. */
void filecheck_ids(const Ir *ir, Span span, CheckedIds *out);
/* The one that `offset` is in or just after; its id is 0 if there is none. */
CheckedId filecheck_id_at(const Ir *ir, uint32_t offset);
