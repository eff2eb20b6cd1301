/* What one word means in one slot of the grammar. Private to the parser. */
#pragma once
#include "analysis/syntax/parser.h"

/* These fill in `value`, `form` and `error`. An id is left for the caller to intern. */

/* A format of NUMBER_NONE is one that is not known. */
ParsedOperand operand_number(Str word, NumberFormat format);
/* `id_length` is the lexer's, which has been through the word already. */
ParsedOperand operand_id(Str word, uint32_t id_length);
/* Its value is a hash, so that a changed string makes a changed instruction. */
ParsedOperand operand_string(Str word);
/* The same, but its value holds the GrammarImport. */
ParsedOperand operand_import(Str word);
ParsedOperand operand_enumerant(Str word, const GrammarKind *kind);
ParsedOperand operand_extended_opcode(Str word, GrammarImport import);
ParsedOperand operand_spec_opcode(Str word);
/* Without a slot: an id, a string, a number, or "!n". */
ParsedOperand operand_any(Str word);
