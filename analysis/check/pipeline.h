/* Whether the stages of one pipeline fit each other. They may lie in one module or in several. */
#pragma once
#include "analysis/check/checker.h"

typedef struct PipelineModule {
    Checker *checker; /* that has finished */
    const char *name; /* of its file, safe to print */
} PipelineModule;

/* Adds each mismatch to the diagnostics of the later stage. Modules with errors, and fragments,
 * are left out. Returns why the entry points cannot be one pipeline, or an empty Str. */
Str pipeline_check(Arena *arena, const PipelineModule *modules, uint32_t count);
