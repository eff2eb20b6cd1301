/* SPIRV-Headers' grammar, as constant tables generated at build time. Lookups never allocate. */
#pragma once
#include "analysis/base/str.h"
#include "analysis/grammar/spirv.h"

typedef uint16_t KindRef; /* an operand kind; 0 is none */
typedef uint8_t SetRef;   /* an extended instruction set; 0 is none */

typedef enum {
    KIND_NONE,
    KIND_RESULT,
    KIND_RESULT_TYPE,
    KIND_ID, /* IdRef, IdScope and IdMemorySemantics */
    KIND_INTEGER,
    KIND_FLOAT,
    KIND_STRING,
    KIND_TYPED_NUMBER, /* as wide as the result type */
    KIND_EXTENDED_OPCODE,
    KIND_SPEC_OPCODE,
    KIND_ENUM,
    KIND_MASK,
    KIND_PAIR,
} KindCategory;

/* A place for an operand. */
typedef struct GrammarSlot {
    const char *name; /* plain text on one line; may be empty */
    KindRef kind;
    char quantifier; /* '?', '*' or 0 */
} GrammarSlot;

#define GRAMMAR_NO_VERSION UINT32_MAX

/* An opcode, an extended instruction or an enumerant. */
typedef struct GrammarEntry {
    const char *name;
    const char *group;        /* an opcode's class, such as "Arithmetic"; else empty */
    const GrammarSlot *slots; /* in binary order, or an enumerant's parameters */
    const uint32_t *capabilities;
    const char *const *extensions;
    uint32_t value;
    uint32_t version, last_version; /* as in a module's header, or GRAMMAR_NO_VERSION */
    uint8_t slot_count, capability_count, extension_count;
    uint8_t name_length;
    bool is_alias; /* another name for the entry before it */
    bool has_result, has_result_type, declares_type, declares_constant;
} GrammarEntry;

typedef struct GrammarTable {
    const GrammarEntry *items; /* ascending by value */
    const uint16_t *by_name;   /* open addressing on str_hash; an index plus one */
    uint32_t count, name_mask;
} GrammarTable;

typedef struct GrammarKind {
    const char *name;
    KindCategory category;
    GrammarTable enumerants;
    GrammarSlot parts[2]; /* of a pair */
} GrammarKind;

typedef struct GrammarSet {
    const char *name; /* its file's, such as "glsl.std.450" */
    GrammarTable instructions;
} GrammarSet;

typedef struct Grammar {
    unsigned major, minor, revision;
    GrammarTable opcodes;
    const GrammarKind *kinds;  /* by KindRef: the core kinds, then each set's own */
    const GrammarSet *sets;    /* by SetRef */
    const uint16_t *by_opcode; /* an index into `opcodes` plus one */
    uint32_t kind_count, set_count, opcode_limit;
    SetRef glsl, opencl;
    KindRef scope_id, semantics_id;
} Grammar;

extern const Grammar grammar;

/* These return null, or 0, for what the grammar does not know. */
const GrammarEntry *grammar_by_name(const GrammarTable *table, Str name);
/* Never an alias. */
const GrammarEntry *grammar_by_value(const GrammarTable *table, uint32_t value);
static inline const GrammarEntry *grammar_opcode(uint32_t opcode) {
    if (opcode >= grammar.opcode_limit || !grammar.by_opcode[opcode])
        return NULL;
    return &grammar.opcodes.items[grammar.by_opcode[opcode] - 1];
}
/* By the grammar's name, such as "StorageClass". Linear time. */
KindRef grammar_kind_named(const char *name);
/* Such as "Uniform" for ("StorageClass", 2); "?" if there is none. Linear time. */
const char *grammar_enumerant_name(const char *kind, uint32_t value);

/* What the string of an OpExtInstImport selects. */
typedef struct GrammarImport {
    SetRef set;        /* 0 if no grammar describes it */
    bool known;        /* the assembler accepts the import */
    bool non_semantic; /* takes numbers for instructions, and only ids after them */
    bool takes_names;  /* the assembler accepts the set's instruction names */
    bool debug;        /* describes the program and changes nothing in it */
} GrammarImport;

GrammarImport grammar_import(Str name);

/* Classes of core opcodes. */
bool grammar_is_type(uint32_t opcode);
bool grammar_is_constant(uint32_t opcode); /* specialization constants too */
bool grammar_is_extended(uint32_t opcode); /* OpExtInst, with or without forward references */

/* These two accept null. */
static inline bool grammar_has_result(const GrammarEntry *opcode) {
    return opcode && opcode->has_result;
}

static inline bool grammar_has_result_type(const GrammarEntry *opcode) {
    return opcode && opcode->has_result_type;
}
