/* Turns a parsed text into a binary module. */
#pragma once
#include "analysis/ir/ir.h"
#include "server/core/tools/tools.h"

typedef struct AssemblyOptions {
    uint32_t version;
    bool keeps_numbers; /* %17 gets that number; else ids are numbered by first appearance */
    bool is_in_doubt;   /* SPIRV-Tools decides what the text spells, as it does for raw words */
} AssemblyOptions;

/* A failure's offset is one of the IR's text. */
ToolsOutput assembly_run(Arena *arena, const Ir *ir, AssemblyOptions options);
