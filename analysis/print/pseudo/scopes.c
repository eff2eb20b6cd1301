/* Declares each local in the innermost list that holds all its mentions, just before the first. */
#include "analysis/print/pseudo/state.h"

typedef struct Placer {
    U32Array starts; /* the number of the first statement of each open list */
    uint32_t count;
    Statement *at;
} Placer;

static void note_mention(void *data, Expr *word) {
    Placer *placer = data;
    Local *local = word->local;
    Statement *at = placer->at;
    if (!local->first) {
        local->first = at;
        local->depth = at->depth;
    } else if (local->first == at) {
        local->is_read_first = true;
    }
    local->last = at;
    while (local->depth > at->depth || placer->starts.items[local->depth] > local->first->number)
        local->depth--;
}

static void note_mentions(Placer *placer, Statement *at, Expr *expr) {
    placer->at = at;
    locals_visit(expr, note_mention, placer);
}

static void walk(Placer *placer, Statements *list, Statement *parent) {
    array_push(&placer->starts, placer->count + 1);
    for (Statement *at = list->first; at; at = at->next) {
        at->parent = parent;
        at->depth = placer->starts.count - 1;
        at->number = ++placer->count;
        note_mentions(placer, at, at->expr);
        /* The head of a loop lies outside its body. */
        for (Statement *step = at->kind == STATEMENT_LOOP ? at->other.first : NULL; step;
             step = step->next)
            note_mentions(placer, at, step->expr);
        walk(placer, &at->body, at);
        if (at->kind != STATEMENT_LOOP)
            walk(placer, &at->other, at);
    }
    placer->starts.count--;
}

static Statement *ancestor_at(Statement *statement, uint32_t depth) {
    while (statement->depth > depth)
        statement = statement->parent;
    return statement;
}

/* A value that may pass from one iteration to the next is declared outside the loop. */
static Statement *outside_loops(const Pseudocoder *coder, const Local *local, Statement *anchor) {
    bool is_assigned =
        statement_assigns(anchor) == local && anchor == local->first && !local->is_read_first;
    for (Statement *above = anchor->parent; above; above = above->parent) {
        bool repeats =
            above->kind == STATEMENT_LOOP || above->kind == STATEMENT_REPEAT || coder->has_gotos;
        if (!is_assigned && ((repeats && local->is_variable) || above->carries_results))
            anchor = above;
    }
    /* Only labels can stand among the cases of a switch. */
    return anchor->kind == STATEMENT_CASE ? anchor->parent : anchor;
}

void scopes_place(Pseudocoder *coder, Statements *body) {
    Placer placer = {0};
    walk(&placer, body, NULL);
    array_free(&placer.starts);
    for (uint32_t i = coder->locals.count; i--;) {
        Local *local = coder->locals.items[i];
        if (!local->first || local->is_parameter)
            continue;
        Statement *anchor = outside_loops(coder, local, ancestor_at(local->first, local->depth));
        local->last = ancestor_at(local->last, anchor->depth);
        if (anchor == local->first && statement_assigns(anchor) == local && !local->is_read_first) {
            anchor->declares = local;
        } else {
            local->next = anchor->declared;
            anchor->declared = local;
        }
    }
}
