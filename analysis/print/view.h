/* What one instruction computes, as a person at that place in the text should read it.
 *
 * Operands that are used once are written out, and shared ones appear by name or by id. A name, or
 * a path into memory, appears only if it still holds that value at the place. Each query reads a
 * bounded part of the function. */
#pragma once
#include "analysis/flow/facts.h"
#include "analysis/print/access.h"
#include "analysis/print/printer.h"

enum { VIEW_RECENT_NAMES = 512, VIEW_RECENT_USERS = 64 };

typedef enum {
    VIEW_BRIEF,
    VIEW_WHOLE,
    VIEW_REPEATABLE, /* brief, and with an id for each operand that has an effect */
} ViewExtent;

/* It must not move, nor outlive an edit. */
typedef struct Viewer {
    Printer printer; /* first, so that its callbacks find the rest */
    Module *module;
    Accesses accesses;
    U32Array branches; /* that the walk at hand has met */
    struct RecentName {
        InstRef inst;
        uint32_t hash;
    } recent_names[VIEW_RECENT_NAMES];
    struct RecentUser {
        IdRef id;
        InstRef user;
    } recent_users[VIEW_RECENT_USERS];
    ExprSpans spans;
    /* Of the tree that is being built. */
    InstRef place, home; /* where it is read, and the block whose instructions it writes out */
    InstRef user;        /* the instruction whose operands are being read */
    IdRef forced;        /* is written out even if it is shared */
    unsigned depth_left, budget;
    ViewExtent extent;
    bool is_repeated;
} Viewer;

void viewer_open(Viewer *viewer, Module *module, Layouts *layouts, Arena *arena);
void viewer_close(Viewer *viewer);

/* Whether it lies in a block, can be read, and computes, does or decides something. */
bool view_has_expression(const Ir *ir, InstRef inst);
/* What goes before the tree of a branch or a return, such as "if "; else empty. */
const char *view_keyword(uint32_t opcode);
/* For an instruction that has an expression. That of a branch is its condition, and that of an
 * access chain is what it points to. */
Expr *view_instruction(Viewer *viewer, InstRef inst, ViewExtent extent);
/* The id as an operand at `place`. */
Expr *view_operand(Viewer *viewer, IdRef id, InstRef place);
/* A simpler form of the instruction, with its operands as the ids that it would use. */
Expr *view_simplified(Viewer *viewer, InstRef inst, const Simplified *form);
/* Puts ids in place of as little of the tree as will make `text` fit with the tree appended, and
 * appends it. It may still be too wide. The viewer's spans then say where its nodes went. */
void view_fit(Viewer *viewer, Expr *expr, size_t width, Builder *text);
/* Whether the word is an id as the text spells it, rather than a name. */
bool view_is_id(const Expr *expr);
/* The one instruction that mentions the result just once, past any temporary variable; else 0. */
InstRef view_sole_user(Viewer *viewer, InstRef inst);

/* holds.c */

/* Whether nothing between the instruction and the viewer's place changes what it read. */
bool holds_read(Viewer *viewer, InstRef inst, Access read);
/* A name from the source that stands for the result at the viewer's place; else null. */
Expr *holds_name(Viewer *viewer, InstRef inst);
