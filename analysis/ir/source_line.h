/* Lines of the original source, from OpLine and from NonSemantic.Shader.DebugInfo's DebugLine.
 * An embedded source is indexed once, so a Sources must not outlive an edit. */
#pragma once
#include "analysis/base/map.h"
#include "analysis/ir/ir.h"

typedef struct SourceLine {
    IdRef file;      /* an OpString or a DebugSource; 0 if there is no line */
    uint32_t number; /* from 1 */
} SourceLine;

/* The line that this instruction sets, if it is an OpLine or a DebugLine. */
SourceLine source_line_set_by(const Ir *ir, InstRef inst);
/* Whether it is one of those, or ends their reach as OpNoLine does. */
bool source_line_is_set_or_cleared(const Ir *ir, InstRef inst);
/* The line in force at an instruction. Looks back a bounded way. */
SourceLine source_line_of(const Ir *ir, InstRef inst);
/* Whether it sets another line than the last such instruction of its function did. */
bool source_line_changes(const Ir *ir, InstRef inst);

/* Zero it and set `ir`. */
typedef struct Sources {
    const Ir *ir;
    Arena arena;
    Map starts; /* from a file's OpString to its OpSource */
    Map places; /* from a file to its place in `files`, plus one */
    ARRAY(struct SourceFile *) files;
    bool has_starts;
} Sources;

typedef struct SourceText {
    Str file;  /* its name */
    Str text;  /* without its indent; empty unless the embedded source has just one such line */
    Span span; /* where that text is in the buffer, or else the definition of the file */
} SourceText;

SourceText source_line_text(Arena *arena, Sources *sources, SourceLine line);
/* Appends a file's embedded text, with each line where its number says. False, and the text is then
 * of no use, if there is none, or if its #line directives give two lines one number. */
bool source_line_write_file(Builder *out, Sources *sources, IdRef id);
void source_line_free(Sources *sources);
