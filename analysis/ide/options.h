/* Which kinds of hints and lenses a person wants. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { HINT_MIN_WIDTH = 20, HINT_MAX_WIDTH = 1000 };

typedef struct HintOptions {
    bool fold;          /* known values and undefined results */
    bool simplified;    /* "= %x * 6" */
    bool induction;     /* "0, 4, … 60" */
    bool expressions;   /* "color = albedo * light", "if i < n" */
    bool paths;         /* "scene.lamps[2].tint.z" */
    bool constants;     /* what a numbered constant holds; scopes and memory semantics by name */
    bool names;         /* the OpName of a numbered id */
    bool operand_names; /* "Pointer:" */
    uint32_t width; /* of an expression, a path or a simplified form; in bytes, within the limits */
} HintOptions;

typedef struct LensOptions {
    bool functions, blocks, redundant, loops, source_lines, run;
} LensOptions;

#define HINT_DEFAULTS                                                                              \
    ((HintOptions){.fold = true,                                                                   \
                   .simplified = true,                                                             \
                   .induction = true,                                                              \
                   .expressions = true,                                                            \
                   .paths = true,                                                                  \
                   .width = 80,                                                                    \
                   .constants = true,                                                              \
                   .names = true})

#define LENS_DEFAULTS                                                                              \
    ((LensOptions){.functions = true,                                                              \
                   .blocks = true,                                                                 \
                   .redundant = true,                                                              \
                   .loops = true,                                                                  \
                   .source_lines = true,                                                           \
                   .run = true})
