/* Assumed values: those of "; @assume PLACE=VALUE" and of --assume, and what the trailing
 * "; @assume VALUE" of a load or a variable says about memory.
 *
 * They are read again after every edit, since nearly any edit can change what a place means. That
 * costs nothing in a text without an '@'. */
#pragma once
#include "analysis/eval/parts.h"
#include "analysis/ir/place.h"

/* More assumptions of the form PLACE=VALUE are refused. */
enum { MAX_PINS = 256 };

typedef struct Pin {
    Place place;
    const Value *value;
    bool is_of_load; /* it was said of one load, and holds for others only in read-only memory */
    uint32_t next;   /* of the same id: an index plus one */
} Pin;

/* Zero it, set `ir`, and give pins_edit the whole text as new. */
typedef struct Pins {
    const Ir *ir;
    U32Array at_signs; /* the offset of every '@', ascending */
    ARRAY(Str) given;
    Arena given_text;
    Arena arena;
    ARRAY(Pin) items;
    Map first, last; /* by id: an index of `items`, plus one */
    uint64_t digest;
    bool has_any; /* counts the trailing pins of results too, which are not among the items */
    /* A pin then applies only where it contradicts a value that is known without it. */
    bool only_contradict;
} Pins;

void pins_free(Pins *pins);
/* Follows an edit that made `length` bytes of the span. True if the pins have changed. */
bool pins_edit(Pins *pins, Span old, uint32_t length);
/* Adds a PLACE=VALUE that wins over those in the text. Returns why it cannot, or an empty Str. */
Str pins_give(Arena *arena, Pins *pins, Str text);

/* Whether anything is assumed of the id, or of what it points to. */
static inline bool pins_name(const Pins *pins, IdRef id) {
    return pins->items.count && map_get(&pins->first, id);
}

/* What is assumed of the instruction's result, laid over `computed`; null if nothing is. */
const Value *pins_of_result(Arena *arena, const Pins *pins, InstRef ref, const Value *computed);

typedef struct PinnedLoad {
    IdRef variable;
    bool is_read_only;
    Indices indices;
    const Type *type;
} PinnedLoad;

/* What is assumed of the memory that a load reads, laid over `held`; null if nothing is. */
const Value *pins_of_load(Arena *arena, const Pins *pins, PinnedLoad load, const Value *held);

typedef struct PinProblem {
    Span span;
    Str message;
} PinProblem;

typedef struct PinProblems {
    const PinProblem *items;
    uint32_t count;
} PinProblems;

/* Why assumptions in the text are ignored, in the order of the text. */
PinProblems pins_problems(Arena *arena, const Pins *pins);
