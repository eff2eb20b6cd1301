/* Names for new ids, which clash neither with the module's nor with each other. */
#pragma once
#include "analysis/base/map.h"
#include "analysis/ir/ir.h"

/* Zero it, set `ir`, and end with fresh_free. */
typedef struct FreshNames {
    const Ir *ir;
    Map given;   /* by the hash of a name */
    Map repeats; /* the last number tried, by the hash of a stem */
} FreshNames;

/* "%stem", or else "%stem_2", "%stem_3"... The stem may be any bytes, an id included: what an id
 * cannot hold becomes '_'. Never a name that reads as a number. Amortized constant time. */
Str fresh_name(FreshNames *names, Arena *arena, Str stem);
void fresh_free(FreshNames *names);
