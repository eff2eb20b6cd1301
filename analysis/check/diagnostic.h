/* What a check found, and the stable codes that name its kinds. */
#pragma once
#include "analysis/ir/ir.h"

/* Numbered as in LSP. What is faded is no problem: an editor dims it and lists it nowhere. */
typedef enum { SEVERITY_ERROR = 1, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITY_FADED } Severity;

typedef enum {
    /* The file. */
    CHECK_EMPTY_FILE,
    CHECK_ENCODING,
    CHECK_BAD_BINARY,
    CHECK_NOT_ASSEMBLY,
    CHECK_COLOUR_CODES,
    CHECK_NUL_BYTE,
    CHECK_BYTE_ORDER_MARK,
    CHECK_LONE_CARRIAGE_RETURN,
    CHECK_VERSION_HEADER,
    /* Syntax. */
    CHECK_SYNTAX,
    CHECK_UNKNOWN_OPCODE,
    CHECK_UNKNOWN_NAME,
    CHECK_MISSING_RESULT,
    CHECK_UNEXPECTED_RESULT,
    CHECK_MISSING_OPERAND,
    CHECK_SURPLUS_OPERAND,
    CHECK_BAD_LITERAL,
    CHECK_LITERAL_RANGE,
    /* Ids and types. */
    CHECK_UNDEFINED_ID,
    CHECK_DUPLICATE_ID,
    CHECK_WRONG_KIND,
    CHECK_USE_BEFORE_DEFINITION,
    CHECK_TYPE_MISMATCH,
    CHECK_BAD_INDEX,
    /* Structure. */
    CHECK_DOMINANCE,
    CHECK_PHI_PREDECESSORS,
    CHECK_MISSING_TERMINATOR,
    CHECK_LAYOUT,
    /* What the module must declare. */
    CHECK_MISSING_CAPABILITY,
    CHECK_MISSING_EXTENSION,
    CHECK_VERSION,
    CHECK_MISSING_INTERFACE,
    /* From the analyses. */
    CHECK_UNDEFINED_RESULT,
    CHECK_OUT_OF_BOUNDS,
    CHECK_UNSET_LOCAL,
    CHECK_UNSET_OUTPUT,
    CHECK_ENDLESS_LOOP,
    CHECK_BAD_ASSUMPTION,
    CHECK_UNUSED_RESULT,
    CHECK_DEAD_BLOCK,
    /* Between invocations. */
    CHECK_DIVERGENT_BARRIER,
    CHECK_DIVERGENT_DERIVATIVE,
    CHECK_MISSING_NONUNIFORM,
    CHECK_SHARED_RACE,
    /* Between stages. */
    CHECK_INTERFACE_MISMATCH,
    /* From SPIRV-Tools. */
    CHECK_ASSEMBLER,
    CHECK_VALIDATOR,
    CHECK_VALIDATOR_WARNING,
    CHECK_VULKAN_RULE,
    CHECK_VALIDATOR_UNFINISHED,
    CHECK_TOO_MANY,
    CHECK_CODE_COUNT,
} CheckCode;

typedef struct CheckKind {
    const char *code; /* such as "undefined-id" */
    const char *summary;
    Severity severity;
    bool from_validator;
} CheckKind;

const CheckKind *diagnostic_kind(CheckCode code);

typedef struct Related {
    Span span;
    Str message;
} Related;

typedef struct Diagnostic {
    CheckCode code;
    Span span;
    Str message; /* one line of valid UTF-8 without controls, followed by a NUL */
    const Related *related;
    uint32_t related_count;
    /* For the quick fixes; each may be missing. */
    InstRef inst;
    const Operand *operand;
    const GrammarEntry *feature; /* whose capability or extension is missing */
    uint32_t version;            /* of SPIR-V that the header could name instead */
} Diagnostic;

typedef struct Diagnostics {
    const Diagnostic *items;
    uint32_t count;
} Diagnostics;
