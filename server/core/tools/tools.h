/* SPIRV-Tools, through its C API. */
#pragma once
#include "analysis/check/target.h"

enum { TOOLS_HEADER_WORDS = 5 };

/* Such as "v2026.2". */
const char *tools_version(void);
/* Null unless the SPIRV-Tools built in has an environment of exactly this name. */
const Environment *tools_environment(Str name);
/* Appends the names of those, with ", " between them. */
void tools_list_environments(Builder *out);
/* The caller destroys it. */
struct spv_context_t *tools_context(const Environment *environment);

typedef struct ToolsOutput {
    bool ok;
    Str bytes;       /* the result, or else a message, which may quote any bytes of the input */
    uint32_t offset; /* of what is rejected */
} ToolsOutput;

/* A binary here is aligned words, in this machine's byte order. */

/* Appends the header and the instructions, with numeric ids; or nothing, if any cannot be read. */
bool tools_disassemble(Str binary, Builder *text);
/* Gives no result. The offset counts the words before the first instruction that it cannot read. */
ToolsOutput tools_parse(Arena *arena, Str binary);
/* Skips a byte-order mark. Without `keep_numbers`, ids are numbered by first appearance. */
ToolsOutput tools_assemble(Arena *arena, Str text, uint32_t version, bool keep_numbers);
