/* What the files of the IR share, and no one else sees. */
#pragma once
#include "analysis/base/map.h"
#include "analysis/base/pool.h"
#include "analysis/ir/type.h"

/* Sets of instructions that are kept as lists, in the order of the text. */
typedef enum {
    ROSTER_FUNCTIONS,
    ROSTER_PREAMBLE,
    ROSTER_OPEN_STRINGS,
    ROSTER_HIDING_IDS,
    ROSTER_HOLES,
    ROSTER_COUNT
} Roster;

typedef struct IrStore {
    Pace pace;
    IrChanges changes;
    ParsedInst parsed;
    U32Array rosters[ROSTER_COUNT];
    Map capabilities; /* how many OpCapability name each */
    U32Array spare_insts, spare_ids, spare_types;
    Pool operand_pool, name_pool;
    ARRAY(char) names;
    U32Array buckets; /* of ids, by name */
    ARRAY(Type *) types;
} IrStore;

/* ids.c */
IdRef ids_intern(Ir *ir, Str name);
/* Puts the instruction's id operands on their lists, or takes them off. */
void ids_link(Ir *ir, InstRef ref);
void ids_unlink(Ir *ir, InstRef ref);
/* Finds the first definition again, after some were unlinked. */
void ids_settle(Ir *ir, IdRef id);
/* Frees the id if nothing mentions it. */
void ids_recycle(Ir *ir, IdRef ref);

/* The operands that an instruction names, decorates or sets a mode of. */
typedef struct Targets {
    OperandRef first, end;
} Targets;

Targets ids_targets(const Inst *inst);

/* order.c */
void order_move_gap(Ir *ir, uint32_t index);
/* Puts the instruction last before the gap. Its offset must be absolute. */
void order_append(Ir *ir, InstRef inst);
/* The first instruction behind the gap, or 0. */
InstRef order_peek(const Ir *ir);

/* reparse.c: `old` is the span that has become `length` bytes of new text. */
void reparse(Ir *ir, Span old, uint32_t length);

/* affected.c: fills IrChanges.affected from the other lists. */
void affected_find(Ir *ir);

/* type.c */
void type_rebuild(Ir *ir, const U32Array *ids);
/* Of the literals of the scalar type that the instruction declares. */
NumberFormat type_format_of(const Ir *ir, InstRef ref);
