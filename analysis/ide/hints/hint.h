/* Inlay hints. Those of an instruction cost what it costs to read, beyond the sweep. */
#pragma once
#include "analysis/ide/options.h"
#include "analysis/ide/reader.h"

typedef enum {
    HINT_OPERAND_NAME, /* before an operand */
    HINT_OPERAND,      /* after an operand: what its bare number hides */
    HINT_PATH,         /* this kind and the rest are at the end of the instruction */
    HINT_EXPRESSION,
    HINT_RESULT,
} HintKind;

/* A name in a label. */
typedef struct HintLink {
    Span span;
    IdRef id; /* which has a definition */
} HintLink;

typedef struct Hint {
    HintKind kind;
    uint32_t offset;
    const Operand *operand; /* of the first two kinds */
    Str label;              /* one safe line */
    Assumes assumes;
    const HintLink *links; /* ascending */
    uint32_t link_count;
} Hint;

typedef ARRAY(Hint) Hints;

/* These append, in the order of the text. One reader takes one set of options. */
void hints_of(Reader *reader, InstRef inst, const HintOptions *options, Hints *out);
/* Includes the hints at both ends of the span. */
void hints_in(Reader *reader, Span span, const HintOptions *options, Hints *out);
