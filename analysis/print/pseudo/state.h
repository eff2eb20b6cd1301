/* What the passes of pseudo-code share. For each function they run in this order:
 *
 *   schedule.c   decides which results are written out where they are used, and which get a name
 *   statements.c makes the statements of each block, and the copies that stand for phis
 *   structure.c  nests the blocks as if, switch and loops
 *   coalesce.c   lets locals share a name, so that the copies between them go
 *   tidy.c       makes that read well, as with &&, ?: and for
 *   scopes.c     finds where to declare each local
 *   function.c   names the locals, and writes the text */
#pragma once
#include "analysis/cfg/cfg.h"
#include "analysis/ir/annotation.h"
#include "analysis/print/access.h"
#include "analysis/print/printer.h"
#include "analysis/print/pseudo/pseudo.h"

typedef struct Statement Statement;

/* Anything in a function that has a name: a variable, a parameter, a result or a label. */
typedef struct Local {
    Str stem, name; /* the name is the stem, made unique when the declaration is written */
    IdRef id, type;
    bool is_variable;  /* it may be read before it is written, and then holds its old value */
    bool is_parameter; /* or anything else that is not declared among the statements */
    bool is_made_up;   /* the source has no name for it */
    bool may_dissolve; /* into the statement that follows its one assignment */
    uint32_t mentions;
    /* For coalesce.c. */
    uint32_t candidate;
    bool is_checked, is_unfollowed;
    struct Local *merged_into;
    /* For scopes.c: its first and last mention, and the depth of the list that holds them all. */
    Statement *first, *last;
    uint32_t depth;
    bool is_read_first;
    struct Local *next; /* declared before the same statement */
} Local;

typedef struct Statements {
    Statement *first, *last;
} Statements;

typedef enum {
    STATEMENT_EXPRESSION,
    STATEMENT_IF,     /* `body`, and `other` for else */
    STATEMENT_LOOP,   /* while `expr`, if it has one: `body`, then `other`, where continue leads */
    STATEMENT_REPEAT, /* do `body` while `expr` */
    STATEMENT_SWITCH, /* `body` is its cases */
    STATEMENT_CASE,   /* `word` is its labels */
    STATEMENT_ONCE,   /* a switch with nothing but a default: a block to break out of */
    STATEMENT_LABEL,
    /* Control never passes the rest. */
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_GOTO,
    STATEMENT_END, /* `word` and `expr`, such as a return */
} StatementKind;

struct Statement {
    StatementKind kind;
    InstRef inst; /* that it shows, or 0 */
    Expr *expr;
    Str word;
    Statements body, other;
    Statement *previous, *next;
    Statement *target;          /* of a break or a continue */
    uint32_t breaks, continues; /* that have it as their target or, for the latter, leave it */
    BlockRef block;             /* of a label or a goto */
    bool carries_results;       /* of a loop whose step is written at the top of its body */
    struct LiveAtJumps *live;   /* for coalesce.c */
    /* Set by scopes.c. */
    Statement *parent;
    uint32_t depth, number;
    Local *declared;  /* before it */
    Local *declares;  /* by it, as the target of its assignment */
    Statement *start; /* of a loop: the assignment that goes first in its for */
};

/* What is known of one instruction. */
typedef struct Slot {
    Expr *expr;          /* if it is written out */
    Local *local;        /* if it has a name */
    InstRef user, host;  /* one that uses it, and the one whose statement shows it */
    InstRef absorbed_by; /* the instruction whose statement took in its own */
    InstRef store;       /* of a temporary variable: the store that stands for it */
    uint32_t position, shape;
    uint32_t direct, uses;          /* mentions by instructions, and in the text that is written */
    uint32_t last_use;              /* the position at which the last of those is evaluated */
    uint32_t next_write, next_read; /* of a variable */
    uint16_t weight;
    uint8_t qualifiers, context;
    bool is_inlined : 1, is_omitted : 1, is_cheap : 1, needs_name : 1, is_guarded : 1;
    bool is_copy : 1;     /* the store to a temporary, or the load from it */
    bool is_by_value : 1; /* of a parameter */
    bool has_modes : 1, has_effects_known : 1, is_quiet : 1; /* of a function */
} Slot;

/* The assignment that a phi needs on one edge. */
typedef struct PhiCopy {
    InstRef phi;
    IdRef value;
    int8_t known;  /* 1 or -1 where the edge is taken only if the value is true, or false */
    uint32_t next; /* on the same edge: an index plus one */
} PhiCopy;

typedef struct Pseudocoder Pseudocoder;

struct Pseudocoder {
    Printer printer; /* first, so that its callbacks find the rest */
    const Ir *ir;
    Layouts layouts;
    Accesses accesses;
    Arena arena;      /* of the function or the declaration at hand */
    Slot *slots;      /* by InstRef */
    Map taken;        /* from the hash of a name to how many have it in scope, plus one */
    Map by_value;     /* the arguments of each function that are passed by value, from 1 */
    Map used_members; /* of long blocks */
    Pseudo result;
    uint32_t line;  /* from 1 */
    size_t counted; /* the bytes of the text whose line ends are in `line` */

    InstRef function;
    const Cfg *cfg;
    U32Array insts, block_starts; /* in the order of the blocks, without debug instructions */
    Map edges;                    /* from two blocks to the first of their copies */
    ARRAY(PhiCopy) copies;
    Statements *blocks; /* by BlockRef, without their terminators */
    Local **labels;     /* by BlockRef, for those that a goto names */
    ARRAY(Local *) locals;
    bool has_gotos;
};

static inline Slot *slot_of(const Pseudocoder *coder, InstRef inst) {
    return &coder->slots[inst];
}

/* pseudo.c */

/* Says that the line being written shows the instruction. */
void pseudo_mark(Pseudocoder *coder, InstRef inst);

/* naming.c */

/* The Printer's name for a global. */
Str naming_global(Printer *printer, IdRef id);
/* What to call the result, given its tree if it has one. */
Local *naming_local(Pseudocoder *coder, InstRef inst, const Expr *value);
/* A local that no id stands for. `like` says what it is for, and may be 0. */
Local *naming_helper(Pseudocoder *coder, const char *stem, IdRef type, InstRef like);
/* The stem, or the stem with a number if it is taken. It is then taken until it is released. */
Str naming_take(Pseudocoder *coder, Arena *arena, Str stem);
void naming_release(Pseudocoder *coder, const Local *local);

/* interface.c, structs.c and qualifiers.c */

/* Names every global, and declares them unless `is_silent`. */
void interface_write(Pseudocoder *coder, bool is_silent);
/* Call it for every global variable first. */
void structs_note_uses(Pseudocoder *coder, IdRef variable);
/* Writes nothing for a block that only variables declare. */
void structs_write(Pseudocoder *coder, const Type *type);
/* From its name to its '}'. */
void structs_write_members(Pseudocoder *coder, const Type *type);
/* Appends the decorations of an id or of a member, each followed by a space. `layout` is a
 * further word for its layout, or empty. */
void qualifiers_write(Pseudocoder *coder, Builder *out, const Decoration *items, uint32_t count,
                      const char *layout);
void qualifiers_write_of(Pseudocoder *coder, Builder *out, IdRef id);
/* Whether the decoration shows among the qualifiers. */
bool qualifiers_shows(uint32_t kind);

/* callees.c */

/* Works out which pointer parameters of the function are, in effect, passed by value. */
void callees_find_modes(Pseudocoder *coder, InstRef function);
bool callees_takes_value(Pseudocoder *coder, InstRef call, uint32_t arg);
/* Whether it is a call that changes nothing but what its arguments point to. */
bool callees_is_quiet(Pseudocoder *coder, InstRef inst);

/* schedule.c */

void schedule_function(Pseudocoder *coder);

/* The instruction of this function that gives the id its value, or 0. */
InstRef schedule_producer(const Pseudocoder *coder, IdRef id);

/* statements.c */

/* The Printer's tree for a local id. */
Expr *statements_operand(Printer *printer, IdRef id);
void statements_make(Pseudocoder *coder);
/* Appends the assignments for the phis of `to`. */
void statements_add_copies(Pseudocoder *coder, Statements *list, BlockRef from, BlockRef to);
Expr *statements_word(Pseudocoder *coder, Local *local);
Statement *statements_add(Pseudocoder *coder, Statements *list, StatementKind kind, InstRef inst,
                          Expr *expr);
Statement *statements_add_assignment(Pseudocoder *coder, Statements *list, InstRef inst,
                                     Local *target, Expr *value);
/* Moves all of `moved` behind `after`, or to the front if that is null. */
void statements_splice(Statements *list, Statement *after, Statements *moved);
/* Takes out `first` to `last`. */
Statements statements_cut(Statements *list, Statement *first, Statement *last);

void statements_drop(Statements *list, Statement *statement);
/* The line of the statement that is kept then shows both instructions. */
void statements_absorb(Pseudocoder *coder, const Statement *kept, const Statement *gone);

static inline bool statements_end_in_jump(const Statements *list) {
    return list->last && list->last->kind >= STATEMENT_BREAK;
}

/* The local that the statement assigns as a whole, or null. */
static inline Local *statement_assigns(const Statement *statement) {
    bool assigns = statement && statement->kind == STATEMENT_EXPRESSION &&
                   expr_is(statement->expr, OPERATOR_ASSIGN) &&
                   statement->expr->args[0]->kind == EXPR_WORD;
    return assigns ? statement->expr->args[0]->local : NULL;
}

/* Calls `visit` for each word of the tree that is a local, from left to right. */
void locals_visit(Expr *expr, void (*visit)(void *data, Expr *word), void *data);
bool locals_mention(Expr *expr, const Local *local);

/* merge.c, for tidy.c. Each returns whether it applied, and only the last removes `at` itself. */

bool merge_previous(Pseudocoder *coder, Statements *list, Statement *at);
bool merge_lanes(Pseudocoder *coder, Statements *list, Statement *at);
bool merge_argument(Pseudocoder *coder, Statements *list, Statement *at);

/* The further passes, each in its own file. Statements nest a bounded number of levels. */

Statements structure_function(Pseudocoder *coder);
void coalesce_function(Pseudocoder *coder, Statements *body);
void tidy_function(Pseudocoder *coder, Statements *body);
void scopes_place(Pseudocoder *coder, Statements *body);
void function_write(Pseudocoder *coder, InstRef function);
