/* What hover, hints and lenses look up more than once in a request. It must not outlive an edit. */
#pragma once
#include "analysis/flow/facts.h"
#include "analysis/ir/layout.h"
#include "analysis/ir/source_line.h"

typedef struct Reader {
    Module *module;
    const Ir *ir;
    Arena arena;   /* owns every result that is made with the reader */
    Builder draft; /* see reader_keep */
    Arena lasting; /* for what is below, so that `arena` may be freed between results */
    Layouts layouts;
    Sources sources;
    Map label_places; /* from a numbered global to its place in `labels`, plus one */
    ARRAY(Str) labels;
    KindRef scope_id, semantics_id, scope, semantics;
} Reader;

Reader reader_open(Module *module);
void reader_close(Reader *reader);
/* Copies the draft into the arena and empties it, but keeps its memory for the next text. */
Str reader_keep(Reader *reader);
/* What is known of an id's value; null also for an id with several definitions. */
const Value *reader_value(Reader *reader, IdRef id);

/* Inline, so that a walk over every operand can spare itself the call below. */
static inline bool reader_takes_enumerants(const Reader *reader, const Operand *operand) {
    return (operand->kind == reader->scope_id || operand->kind == reader->semantics_id) &&
           operand->form == FORM_ID;
}

/* Appends the scope or the memory semantics that an id operand stands for, if it is a known one. */
bool reader_write_enumerants(Builder *out, Reader *reader, const Operand *operand);
