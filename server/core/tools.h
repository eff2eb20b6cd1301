/* SPIRV-Tools, through its C API. */
#pragma once
#include "analysis/check/target.h"
#include "analysis/check/verdict.h"

/* Such as "v2026.2". */
const char *tools_version(void);
/* Null unless the SPIRV-Tools built in has an environment of exactly this name. */
const Environment *tools_environment(Str name);
/* Appends the names of those, with ", " between them. */
void tools_list_environments(Builder *out);

typedef struct ToolsOutput {
    bool ok;
    Str bytes;       /* the result, or else a message, which may quote any bytes of the input */
    uint32_t offset; /* in the text, of what the assembler rejects */
} ToolsOutput;

/* By the magic number, in either byte order. */
bool tools_is_binary(Str bytes);
/* With the header and numeric ids, from which tools_assemble makes the same module again. */
ToolsOutput tools_disassemble(Arena *arena, Str binary);
/* Skips a byte-order mark. Without `keep_numbers`, ids are numbered by first appearance. */
ToolsOutput tools_assemble(Arena *arena, Str text, uint32_t version, bool keep_numbers);

/* Each switch of the validator: its setting, its option, the end of its setter's name, and help. */
#define TOOLS_FLAGS(X)                                                                             \
    X("relaxBlockLayout", "--relax-block-layout", RelaxBlockLayout,                                \
      "Check blocks by VK_KHR_relaxed_block_layout")                                               \
    X("uniformBufferStandardLayout", "--uniform-buffer-standard-layout",                           \
      UniformBufferStandardLayout, "Let uniform buffers use std430")                               \
    X("scalarBlockLayout", "--scalar-block-layout", ScalarBlockLayout,                             \
      "Check blocks by VK_EXT_scalar_block_layout")                                                \
    X("workgroupScalarBlockLayout", "--workgroup-scalar-block-layout", WorkgroupScalarBlockLayout, \
      "Let Workgroup blocks use the scalar layout")                                                \
    X("skipBlockLayout", "--skip-block-layout", SkipBlockLayout,                                   \
      "Do not check the layout of blocks")                                                         \
    X("relaxLogicalPointer", "--relax-logical-pointer", RelaxLogicalPointer,                       \
      "Let logical pointers be stored and returned")                                               \
    X("relaxStructStore", "--relax-struct-store", RelaxStoreStruct,                                \
      "Let a store mix structs of the same layout")                                                \
    X("beforeHlslLegalization", "--before-hlsl-legalization", BeforeHlslLegalization,              \
      "Allow what legalizing HLSL will mend")                                                      \
    X("allowLocalSizeId", "--allow-localsizeid", AllowLocalSizeId,                                 \
      "Allow LocalSizeId in any environment")

enum { TOOLS_FLAG_COUNT = 9 };

/* A switch of the validator. Number i is bit i of a set of flags. */
typedef struct ToolsFlag {
    const char *setting; /* such as "scalarBlockLayout" */
    const char *option;  /* as spirv-val spells it: "--scalar-block-layout" */
} ToolsFlag;

ToolsFlag tools_flag(unsigned index);

/* Assembles and validates. May abort, or take any time and memory: use validator.h. */
Verdict tools_validate(Arena *arena, Str text, Target target, uint32_t flags);
