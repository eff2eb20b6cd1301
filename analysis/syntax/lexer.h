/* Words, as spirv-as splits them. Offsets are into the given source. */
#pragma once
#include "analysis/syntax/text.h"

typedef struct Word {
    Span span;          /* empty at the end of the source */
    uint32_t id_length; /* as lexer_id_length gives it */
    bool starts_line;   /* a line end came before it */
    /* It opens a quote that no well-formed string closes, and is cut at the end of its line. */
    bool open_string;
} Word;

/* The first word at or after `offset`, skipping white space, comments, and a byte-order mark at
 * offset 0. Each of ',', '(' and ')' is a word of its own. */
Word lexer_next(Str source, uint32_t offset);
/* The end of the comment whose ';' is at `offset`: its LF or CRLF. A lone CR does not end it. */
uint32_t lexer_comment_end(Str source, uint32_t offset);
/* '%' and one or more of A-Z, a-z, 0-9 and '_'. */
bool lexer_is_id(Str word);
/* An ellipsis stands for an expression between two pieces of a fragment. */
#define LEXER_HOLE "\xE2\x80\xA6"
/* Whether the word has one, or is a placeholder: "${type}", "{0}", "<id>", "...", or
 * "%%id" in a format of printf. */
bool lexer_is_hole(Str word);
/* Whether the assembler, when it keeps numeric ids, reads this id as a number: "%8", "%010" and
 * "%0x8" are then one id. */
bool lexer_id_number(Str id, uint64_t *number);
/* How many bytes at the start of `text` are a '%' and the characters of an id; 0 without '%'. */
uint32_t lexer_id_length(Str text);
/* The bytes that a quoted word stands for, followed by a NUL. */
Str lexer_unquote(Arena *arena, Str word);
size_t lexer_unquoted_length(Str word);
