/* The size of the workgroups that a module's code may run in. */
#pragma once
#include "analysis/eval/value.h"

enum { WORKGROUP_DIMENSIONS = 3 };

/* The greatest of any entry point, in each dimension; zeros if that is not known. Compared with
 * memcmp. */
typedef struct Workgroup {
    uint32_t size[WORKGROUP_DIMENSIONS];
    Assumes assumes[WORKGROUP_DIMENSIONS];
} Workgroup;

typedef struct Constants {
    const void *data;
    const Value *(*value_of)(const void *data, IdRef id);
} Constants;

/* `overrides` are the constants decorated WorkgroupSize, which win over execution modes. */
Workgroup workgroup_of(const Ir *ir, Constants constants, const U32Array *overrides);
/* Whether entry points of this SpvExecutionModel have a size of workgroup. */
bool workgroup_is_in_model(uint64_t model);
/* 0 if that is not known. */
uint64_t workgroup_invocations(const Workgroup *workgroup);
Assumes workgroup_assumes(const Workgroup *workgroup);
/* The first execution mode that gives the function's size, or 0. */
InstRef workgroup_mode(const Ir *ir, IdRef function);
/* As workgroup_of, for the function of one entry point. Zeros for any other. */
Workgroup workgroup_of_function(const Ir *ir, Constants constants, const U32Array *overrides,
                                IdRef function);
