/* Gives two locals one name where one is copied to the other and they are never needed at once, as
 * a register allocator does (Chaitin, 1982). That removes most of the copies that stand for phis:
 * "if (c) sum += x;" comes back from three variables. */
#include "analysis/ir/pointer.h"
#include "analysis/print/pseudo/state.h"

/* Further locals keep their copies, as do all of a function whose loops need more passes. */
enum { MAX_CANDIDATES = 512, MAX_PASSES = 8, WORD_BITS = 64 };

typedef struct LocalSet {
    uint64_t words[MAX_CANDIDATES / WORD_BITS];
} LocalSet;

/* What is live where the jumps to a loop or a switch lead. */
typedef struct LiveAtJumps {
    LocalSet after, step, head;
} LiveAtJumps;

typedef struct Coalescer {
    Pseudocoder *coder;
    ARRAY(Local *) candidates; /* by Local.candidate, less one */
    ARRAY(Statement *) copies;
    LocalSet *conflicts; /* of each candidate: those that are live where it is assigned */
    bool has_changed;
} Coalescer;

static void set_add(LocalSet *set, uint32_t index) {
    set->words[index / WORD_BITS] |= UINT64_C(1) << index % WORD_BITS;
}

static void set_remove(LocalSet *set, uint32_t index) {
    set->words[index / WORD_BITS] &= ~(UINT64_C(1) << index % WORD_BITS);
}

static bool set_has(const LocalSet *set, uint32_t index) {
    return set->words[index / WORD_BITS] >> index % WORD_BITS & 1;
}

static void set_join(LocalSet *set, const LocalSet *other) {
    for (size_t i = 0; i < COUNT_OF(set->words); i++)
        set->words[i] |= other->words[i];
}

/* Candidates */

static Local *copied_local(const Statement *at) {
    return statement_assigns(at) && at->expr->args[1]->kind == EXPR_WORD ? at->expr->args[1]->local
                                                                         : NULL;
}

static bool is_in_memory(const Ir *ir, const Local *local) {
    return opcode_is(ir_inst(ir, ir_definition(ir, local->id))->opcode, FAMILY_VARIABLE);
}

/* Whether the statements show all that happens to it. */
static bool is_followed(const Pseudocoder *coder, Local *local) {
    const Ir *ir = coder->ir;
    bool is_new = !local->is_checked;
    local->is_checked = true;
    IR_EACH_USE (use, ir, is_new && is_in_memory(ir, local) ? local->id : 0) {
        PointerUse how = pointer_use(ir, use);
        local->is_unfollowed |= how == POINTER_DERIVED || how == POINTER_ESCAPES;
    }
    return !local->is_unfollowed && !local->is_parameter;
}

static bool may_share(const Pseudocoder *coder, const Local *a, const Local *b) {
    const Ir *ir = coder->ir;
    return a != b && a->type == b->type && !(is_in_memory(ir, a) && is_in_memory(ir, b)) &&
           (a->is_made_up || b->is_made_up || str_equal(a->stem, b->stem)) &&
           slot_of(coder, ir_definition(ir, a->id))->qualifiers ==
               slot_of(coder, ir_definition(ir, b->id))->qualifiers;
}

static void find_copies(Coalescer *work, const Statements *list) {
    for (Statement *at = list->first; at; at = at->next) {
        Local *pair[] = {statement_assigns(at), copied_local(at)};
        find_copies(work, &at->body);
        find_copies(work, &at->other);
        if (!pair[1] || work->candidates.count + 2 > MAX_CANDIDATES ||
            !may_share(work->coder, pair[0], pair[1]) || !is_followed(work->coder, pair[0]) ||
            !is_followed(work->coder, pair[1]))
            continue;
        array_push(&work->copies, at);
        for (size_t i = 0; i < COUNT_OF(pair); i++) {
            if (!pair[i]->candidate) {
                array_push(&work->candidates, pair[i]);
                pair[i]->candidate = work->candidates.count;
            }
        }
    }
}

/* Liveness, from the last statement upwards */

static void note_read(void *live, Expr *word) {
    if (word->local->candidate)
        set_add(live, word->local->candidate - 1);
}

static void pass_expression(Coalescer *work, const Statement *at, LocalSet *live) {
    Expr *target = expr_is(at->expr, OPERATOR_ASSIGN) ? at->expr->args[0] : NULL, *root = target;
    while (root && root->count && root->kind != EXPR_PREFIX)
        root = root->args[0];
    const Local *written = root && root->kind == EXPR_WORD ? root->local : NULL;
    if (written && written->candidate) {
        LocalSet others = *live;
        const Local *source = copied_local(at);
        if (source && source->candidate)
            set_remove(&others, source->candidate - 1);
        set_join(&work->conflicts[written->candidate - 1], &others);
        set_remove(live, written->candidate - 1);
    }
    locals_visit(statement_assigns(at) ? at->expr->args[1] : at->expr, note_read, live);
}

static void pass_list(Coalescer *work, const Statements *list, LocalSet *live);

static void pass_construct(Coalescer *work, Statement *at, LocalSet *live) {
    if (!at->live)
        at->live = ARENA_NEW(&work->coder->arena, LiveAtJumps, 1);
    at->live->after = *live;
    if (at->kind != STATEMENT_LOOP) {
        LocalSet below = *live;
        for (const Statement *arm = at->body.last; arm; arm = arm->previous) {
            pass_list(work, &arm->body, &below);
            set_join(live, &below);
        }
        return;
    }
    *live = at->live->head;
    pass_list(work, &at->other, live);
    at->live->step = *live;
    pass_list(work, &at->body, live);
    work->has_changed |= memcmp(live, &at->live->head, sizeof *live) != 0;
    at->live->head = *live;
}

static void pass_list(Coalescer *work, const Statements *list, LocalSet *live) {
    for (Statement *at = list->last; at; at = at->previous) {
        if (at->kind == STATEMENT_EXPRESSION) {
            pass_expression(work, at, live);
            continue;
        }
        if (at->kind == STATEMENT_IF) {
            LocalSet other = *live;
            pass_list(work, &at->body, live);
            pass_list(work, &at->other, &other);
            set_join(live, &other);
        } else if (at->kind == STATEMENT_BREAK || at->kind == STATEMENT_CONTINUE) {
            *live = at->kind == STATEMENT_BREAK ? at->target->live->after : at->target->live->step;
        } else if (at->kind == STATEMENT_END) {
            *live = (LocalSet){0};
        } else if (at->kind != STATEMENT_LABEL) {
            pass_construct(work, at, live);
        }
        locals_visit(at->expr, note_read, live);
    }
}

/* Merging */

static Local *representative(Local *local) {
    while (local->merged_into)
        local = local->merged_into;
    return local;
}

static void merge(Coalescer *work, Local *target, Local *source) {
    uint32_t a = target->candidate - 1, b = source->candidate - 1;
    if (!may_share(work->coder, target, source) || set_has(&work->conflicts[a], b) ||
        set_has(&work->conflicts[b], a))
        return;
    /* The source's name is kept before a variable's, and that before a value's. */
    bool keeps_source = source->is_made_up != target->is_made_up
                            ? target->is_made_up
                            : source->is_variable && !target->is_variable;
    Local *kept = keeps_source ? source : target, *gone = keeps_source ? target : source;
    gone->merged_into = kept;
    kept->is_variable |= gone->is_variable;
    set_join(&work->conflicts[kept->candidate - 1], &work->conflicts[gone->candidate - 1]);
    for (uint32_t i = 0; i < work->candidates.count; i++)
        if (set_has(&work->conflicts[i], gone->candidate - 1))
            set_add(&work->conflicts[i], kept->candidate - 1);
    slot_of(work->coder, ir_definition(work->coder->ir, gone->id))->absorbed_by =
        ir_definition(work->coder->ir, kept->id);
}

static void rename_word(void *data, Expr *word) {
    (void)data;
    word->local = representative(word->local);
}

static void rename_all(Statements *list) {
    for (Statement *at = list->first, *next; at; at = next) {
        next = at->next;
        locals_visit(at->expr, rename_word, NULL);
        if (copied_local(at) && copied_local(at) == statement_assigns(at))
            statements_cut(list, at, at);
        rename_all(&at->body);
        rename_all(&at->other);
    }
}

void coalesce_function(Pseudocoder *coder, Statements *body) {
    Coalescer work = {.coder = coder, .has_changed = true};
    if (!coder->has_gotos)
        find_copies(&work, body);
    work.conflicts = ARENA_NEW(&coder->arena, LocalSet, work.candidates.count);
    for (unsigned pass = 0; work.copies.count && work.has_changed && pass < MAX_PASSES; pass++) {
        work.has_changed = false;
        pass_list(&work, body, &(LocalSet){0});
    }
    if (!work.has_changed) {
        ARRAY_EACH (copy, work.copies)
            merge(&work, representative(statement_assigns(*copy)),
                  representative(copied_local(*copy)));
        rename_all(body);
    }
    array_free(&work.candidates);
    array_free(&work.copies);
}
