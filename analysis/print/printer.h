/* From instructions to expression trees. How an instruction is spelled is decided here. Which of
 * its operands are written out, and what the others are called, is left to whoever sets the Printer
 * up: view.h for one place in the text, pseudo/ for a whole module.
 *
 * The tree of an id has just the id's type, with a cast wherever GLSL would give another. That of a
 * pointer is its value, so a variable is "&x" and a load from it is "x". */
#pragma once
#include "analysis/ir/layout.h"
#include "analysis/opcodes/opcodes.h"
#include "analysis/print/expr.h"

typedef struct Printer Printer;

/* It must not outlive an edit. */
struct Printer {
    const Ir *ir;
    Layouts *layouts;
    Arena *arena; /* for trees; it may be freed between them */
    /* The tree of an id that is defined in a function, or nowhere. */
    Expr *(*local)(Printer *printer, IdRef id);
    /* What a global variable, constant, struct or function is called. Asked once for each. */
    Str (*name)(Printer *printer, IdRef id);

    Arena lasting; /* for names */
    Map places;    /* from a global's id to its place in `globals`, plus one */
    ARRAY(Expr) globals;
    Builder draft;
    bool has_addresses; /* pointers are values, as in C */
};

/* printer.c */

/* Fills in what follows the callbacks. */
void printer_open(Printer *printer);
void printer_close(Printer *printer);
Str printer_name(Printer *printer, IdRef id);
/* Never null, for any id. */
Expr *printer_operand(Printer *printer, IdRef id);
/* Gives a word the id's type, and takes its address if the id is the address of what is named. */
Expr *printer_named(Printer *printer, Expr *word, IdRef id);
/* Whether a variable or a parameter stands for what it points to. */
bool printer_is_reference(const Printer *printer, InstRef inst);
/* False for a global that its uses spell out, such as a small constant. */
bool printer_goes_by_name(const Ir *ir, InstRef constant);

/* type.c */

/* Such as "vec3", "Lamp[4]" or "sampler2D". */
Str printer_type(Printer *printer, IdRef type);
/* Appends "float weights[4]". */
void printer_declare(Builder *out, Printer *printer, IdRef type, Str name);

/* words.c */

/* The kind of enumerant that an id operand holds: a scope, memory semantics or ray flags; or 0. */
KindRef printer_enumerant_kind(const Ir *ir, const Operand *operand);
/* Appends "Workgroup" or "AcquireRelease|UniformMemory". */
void printer_write_enumerants(Builder *out, KindRef kind, uint32_t value);
/* Appends a C string literal that is safe to show, cut after `most` bytes. */
void printer_write_string(Builder *out, Str text, size_t most);
/* Any operand, be it an id or not. */
Expr *printer_argument(Printer *printer, const Operand *operand);
/* The instruction as a call: its opcode's name, and all its operands. */
Expr *printer_generic(Printer *printer, InstRef inst);

/* composite.c */

/* The part of `whole` that an OpCompositeInsert replaces; null if its indices do not fit. */
Expr *printer_part(Printer *printer, Expr *whole, InstRef insert);

/* operation.c */

/* What it computes or does, such as "a + b" or "x = 1". Never null, for any instruction. */
Expr *printer_instruction(Printer *printer, InstRef inst);

typedef struct GivenOperand {
    IdRef id; /* or 0 */
    Expr *expr;
} GivenOperand;

/* The same for an instruction that is not in the text, but could stand in place of `inst`. The
 * grammar must know `code`. */
Expr *printer_replacement(Printer *printer, InstRef inst, Code code, const GivenOperand *operands,
                          uint32_t count);

/* How often the tree of an instruction evaluates an argument. */
typedef enum { MENTION_NEVER, MENTION_ONCE, MENTION_MAYBE, MENTION_REPEATED } Evaluations;

Evaluations printer_mention(const Ir *ir, InstRef inst, uint32_t index);
/* Whether it only picks from, or renames, what its operands hold, so that it reads better repeated
 * than named. A load does not count. */
bool printer_is_path(const Ir *ir, InstRef inst);
