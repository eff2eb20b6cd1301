/* One instruction at a time, from any text. Every word belongs to some instruction. */
#pragma once
#include "analysis/base/array.h"
#include "analysis/grammar/grammar.h"
#include "analysis/syntax/lexer.h"
#include "analysis/syntax/number.h"
#include "analysis/syntax/text.h"

/* No opcode that the grammar knows. */
#define OPCODE_UNKNOWN UINT16_MAX

typedef enum {
    SYNTAX_OK,
    /* Of an instruction. */
    SYNTAX_EXPECTED_OPCODE, /* stray words, or "%x =" and then no opcode */
    SYNTAX_UNKNOWN_OPCODE,
    SYNTAX_EQUALS_NEEDS_SPACES,
    SYNTAX_MISSING_RESULT,
    SYNTAX_UNEXPECTED_RESULT,
    SYNTAX_MISSING_OPERAND,
    SYNTAX_TOO_LONG, /* over 65,535 words */
    /* Of an operand. */
    SYNTAX_SURPLUS_OPERAND,
    SYNTAX_EXPECTED_ID,
    SYNTAX_MALFORMED_ID,
    SYNTAX_EXPECTED_STRING,
    SYNTAX_OPEN_STRING,
    SYNTAX_MALFORMED_NUMBER,
    SYNTAX_NUMBER_OUT_OF_RANGE,
    SYNTAX_UNTYPED_NUMBER, /* no earlier scalar type, or selector of one, says how to read it */
    SYNTAX_UNKNOWN_ENUMERANT,
    SYNTAX_UNKNOWN_INSTRUCTION, /* of an extended set, or of OpSpecConstantOp */
    SYNTAX_UNKNOWN_IMPORT,
    SYNTAX_EXPECTED_IMPORT, /* the set of an extended instruction is no earlier import */
} SyntaxError;

typedef enum {
    FORM_INVALID, /* a word that means nothing here */
    FORM_ID,
    FORM_NUMBER,
    FORM_STRING,
    FORM_NAME, /* an enumerant, a mask or an instruction, by its value */
} OperandForm;

typedef enum {
    /* Its operands may not be what its opcode calls for: it has an error, an unknown opcode or raw
     * words that leave the grammar. Its ids still count as defined and used. */
    INST_OPAQUE = 1 << 0,
    INST_HAS_ERROR = 1 << 1, /* in itself or in an operand */
    INST_RAW = 1 << 2,       /* has a "!n" or is an OpUnknown, so any of its ids may be a result */
    INST_PINNED = 1 << 3,    /* followed on its line by "; @assume VALUE" */
    INST_OPEN_STRING = 1 << 4, /* text far below can still close it */
    INST_DEBUG = 1 << 5,       /* OpLine, OpNoLine, or of a set that only describes the program */
    INST_REMOVED = 1 << 6,     /* set by the IR */
    INST_HOLE = 1 << 7,        /* some or all of its text is not known; it is raw and opaque too */
} InstFlags;

typedef struct ParsedOperand {
    uint64_t value;  /* the interned id, the number's bits, or the name's value */
    uint32_t offset; /* from the instruction's start */
    KindRef kind;    /* of its slot; 0 if it has none */
    uint8_t form;    /* an OperandForm */
    uint8_t error;   /* a SyntaxError; only an instruction's first mistake is certain */
} ParsedOperand;

typedef struct ParsedInst {
    Span span;
    uint16_t opcode;
    uint8_t error, flags;
    bool has_result;               /* the first operand is the "%x" of "%x =" */
    SetRef set;                    /* of an extended instruction */
    ARRAY(ParsedOperand) operands; /* in the order of the text; reused from call to call */
} ParsedInst;

/* What the parser asks about the instructions before the one that it is reading. */
typedef struct ParserContext {
    void *data;
    uint32_t (*intern)(void *data, Str id);
    NumberFormat (*format_of_type)(void *data, uint32_t id);
    NumberFormat (*format_of_value)(void *data, uint32_t id);
    /* False if the id is no earlier import. */
    bool (*import_of)(void *data, uint32_t id, GrammarImport *import);
    bool has_holes; /* as in TextOrigin */
} ParserContext;

/* The next word to take, and the one after it. */
typedef struct Lookahead {
    Word word, ahead;
} Lookahead;

Lookahead parser_look(Str source, uint32_t offset);
/* Reads the instruction that starts at `look`, and moves that past it. It ends before the next
 * "Op..." or "%x =", or before a new line once it can take no more operands. */
void parser_read(const ParserContext *context, Str source, Lookahead *look, ParsedInst *out);
/* Where the opcode of the instruction at `span` is; empty, at its end, if it has none. */
Span parser_opcode_span(Str source, Span span);
/* The TEXT of "; @assume TEXT" at the start of `rest`, or a null Str. */
Str parser_assumption(Str rest);
/* The same if that is a VALUE, and not a PLACE=VALUE. */
Str parser_pin(Str rest);
