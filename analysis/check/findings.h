/* What the checks have found so far, and what they no longer trust because of it. */
#pragma once
#include "analysis/base/map.h"
#include "analysis/cfg/cfg.h"
#include "analysis/check/ignore.h"
#include "analysis/check/target.h"
#include "analysis/flow/module.h"
#include "analysis/ir/layout.h"

/* The specification's own opcodes lie below this. Those of extensions bend many of its rules. */
enum { FIRST_EXTENSION_OPCODE = 4096 };

/* Beyond this many problems one note stands for the rest. As many things again are faded. */
enum { FINDINGS_LIMIT = 1000 };

/* An error that says that a definition, or its name, is missing. */
typedef struct Nameless {
    uint32_t diagnostic; /* its index */
    InstRef inst;        /* the definition, or where it should be */
    uint32_t opcode;     /* of the definition */
} Nameless;

typedef struct Findings {
    Module *module;
    const Ir *ir;
    CheckCodes ignored;
    Arena arena;
    Layouts layouts; /* see findings_layouts */
    ARRAY(Diagnostic) items;
    uint32_t problems, errors, faded, left_out;
    Diagnostic spare;     /* takes what is past the limit */
    Map doubted;          /* ids that an error was about: nothing more is said of them */
    Map broken_functions; /* those with an error, illegible raw words, or an operand in doubt */
    ARRAY(Nameless) nameless;
    bool lacks_function; /* an undefined id is called, or is an entry point */
} Findings;

void findings_free(Findings *findings);
/* For all messages, so that a struct's annotations are read once however many name it. */
Layouts *findings_layouts(Findings *findings);

typedef struct Anchor {
    Span span;
    InstRef inst;
    const Operand *operand;
} Anchor;

/* Only its first line, since a string can run on for thousands. */
Anchor findings_at_inst(const Findings *findings, InstRef inst);
Anchor findings_at_opcode(const Findings *findings, InstRef inst);
Anchor findings_at(const Findings *findings, const Operand *operand);

/* The result lasts until the next is added. Past the limit it is only counted. */
Diagnostic *findings_add(Findings *findings, CheckCode code, Anchor place, const char *format, ...)
    PRINTF_LIKE(4);
/* Keeps the first few. */
void findings_relate(Findings *findings, Diagnostic *diagnostic, Span span, const char *message);
void findings_relate_inst(Findings *findings, Diagnostic *diagnostic, InstRef inst,
                          const char *message);
void findings_relate_definition(Findings *findings, Diagnostic *diagnostic, IdRef id);
/* Says that the last error leaves an id undefined. */
void findings_note_nameless(Findings *findings, InstRef inst, uint32_t opcode);

void findings_doubt(Findings *findings, IdRef id);
/* The id's definition, unless it is missing, doubled, opaque or in doubt. */
InstRef findings_trusted(const Findings *findings, IdRef id);
/* As type_declared and type_of, but null for whatever is not trusted. */
const Type *findings_declared_type(const Findings *findings, IdRef id);
const Type *findings_type_of(const Findings *findings, IdRef id);

/* Pieces of messages, in the arena. Bytes outside printable ASCII are spelled "\xA0", which also
 * shows up look-alikes; long text is cut. */
const char *findings_escape(Findings *findings, Str text, size_t most);
const char *findings_format(Findings *findings, const char *format, ...) PRINTF_LIKE(2);
const char *findings_quote(Findings *findings, Span span);
const char *findings_id(Findings *findings, IdRef id);
const char *findings_block(Findings *findings, const Cfg *cfg, BlockRef block);
/* "%v4float (vec4)". */
const char *findings_type(Findings *findings, const Type *type);
/* "OpIAdd", or an extended instruction's name. */
const char *findings_opcode(Findings *findings, InstRef inst);
/* "spv1.3, from the header". */
const char *findings_target(Findings *findings, Target target);
