/* Readable ids that the text does not mention yet. */
#pragma once
#include "analysis/base/map.h"
#include "analysis/eval/value.h"

/* Zero it and set `arena`, which owns the names, and `ir`, which must not change meanwhile. */
typedef struct Fresh {
    Arena *arena;
    const Ir *ir;
    ARRAY(struct FreshName) names;
    Map by_hash;
} Fresh;

/* An id with its '%', spelled like `wanted`, which may be any bytes. What an id cannot hold becomes
 * '_', a long name is cut, and a taken one gets "_2", "_3"... It is never a bare number, and never
 * given twice. Amortised constant time, however often one name is wanted. */
Str fresh_id(Fresh *fresh, Str wanted);
void fresh_free(Fresh *fresh);

/* A constant with more scalars is not named by its value. */
enum { FRESH_MAX_SCALARS = 4 };

/* Appends the value so that fresh_id makes "n1_5" of -1.5, and "1_0_2" of (1.0, 0.0, 2.0). */
void fresh_write_value(Builder *out, const Value *value);
