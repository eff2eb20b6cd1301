/* The options of SPIRV-Tools' validator, and the runs of it that judge one module. */
#pragma once
#include "analysis/base/array.h"
#include "analysis/check/target.h"
#include "analysis/check/verdict.h"

/* Each switch: its setting, its option, the end of its setter's name, and help. First come those
 * that stand for a feature that some Vulkan device has. */
#define VALIDATION_FEATURES(X)                                                                     \
    X("relaxBlockLayout", "--relax-block-layout", RelaxBlockLayout,                                \
      "Check blocks by VK_KHR_relaxed_block_layout")                                               \
    X("uniformBufferStandardLayout", "--uniform-buffer-standard-layout",                           \
      UniformBufferStandardLayout, "Let uniform buffers use std430")                               \
    X("scalarBlockLayout", "--scalar-block-layout", ScalarBlockLayout,                             \
      "Check blocks by VK_EXT_scalar_block_layout")                                                \
    X("workgroupScalarBlockLayout", "--workgroup-scalar-block-layout", WorkgroupScalarBlockLayout, \
      "Let Workgroup blocks use the scalar layout")                                                \
    X("allowLocalSizeId", "--allow-localsizeid", AllowLocalSizeId,                                 \
      "Allow LocalSizeId in any environment")                                                      \
    X("allowOffsetTextureOperand", "--allow-offset-texture-operand", AllowOffsetTextureOperand,    \
      "Allow the Offset operand on any image instruction")                                         \
    X("allowVulkan32BitBitwise", "--allow-vulkan-32-bit-bitwise", AllowVulkan32BitBitwise,         \
      "Allow bit instructions on integers of any width")
#define VALIDATION_SWITCHES(X)                                                                     \
    VALIDATION_FEATURES(X)                                                                         \
    X("skipBlockLayout", "--skip-block-layout", SkipBlockLayout,                                   \
      "Do not check the layout of blocks")                                                         \
    X("relaxLogicalPointer", "--relax-logical-pointer", RelaxLogicalPointer,                       \
      "Let logical pointers be stored and returned")                                               \
    X("relaxStructStore", "--relax-struct-store", RelaxStoreStruct,                                \
      "Let a store mix structs of the same layout")                                                \
    X("beforeHlslLegalization", "--before-hlsl-legalization", BeforeHlslLegalization,              \
      "Allow what legalizing HLSL will mend")

/* The same for each limit, with the end of its constant's name. */
#define VALIDATION_LIMITS(X)                                                                       \
    X("maxStructMembers", "--max-struct-members", struct_members, "The most members of a struct")  \
    X("maxStructDepth", "--max-struct-depth", struct_depth, "The deepest nesting of structs")      \
    X("maxLocalVariables", "--max-local-variables", local_variables,                               \
      "The most variables of a function")                                                          \
    X("maxGlobalVariables", "--max-global-variables", global_variables,                            \
      "The most global variables")                                                                 \
    X("maxSwitchBranches", "--max-switch-branches", switch_branches, "The most cases of a switch") \
    X("maxFunctionArgs", "--max-function-args", function_args,                                     \
      "The most parameters of a function")                                                         \
    X("maxControlFlowNestingDepth", "--max-control-flow-nesting-depth",                            \
      control_flow_nesting_depth, "The deepest nesting of control flow")                           \
    X("maxAccessChainIndexes", "--max-access-chain-indexes", access_chain_indexes,                 \
      "The most indices of an access chain")                                                       \
    X("maxIdBound", "--max-id-bound", id_bound, "The highest id bound")

/* The switches are numbered from 0, and the limits after them. */
enum { VALIDATION_SWITCH_COUNT = 11, VALIDATION_OPTION_COUNT = 20 };

typedef struct ValidationOption {
    const char *setting; /* such as "scalarBlockLayout" */
    const char *option;  /* as spirv-val spells it: "--scalar-block-layout" */
} ValidationOption;

ValidationOption validation_option(unsigned number);

/* All zero for the validator's defaults. */
typedef struct ValidationRules {
    uint32_t given;                           /* a bit for each option, by its number */
    uint32_t values[VALIDATION_OPTION_COUNT]; /* of the limits that are given */
} ValidationRules;

typedef struct Validation {
    Str module; /* assembly, or a binary as tools.h has it */
    bool is_binary;
    bool tries_vulkan; /* also find what no Vulkan device would take */
    Target target;
    ValidationRules rules;
} Validation;

typedef ARRAY(Verdict) Verdicts;

/* Appends each warning, and then the verdict on the module. May abort, or take any time and
 * memory: use validator.h. */
void validation_run(Arena *arena, const Validation *validation, Verdicts *verdicts);
