/* The statements of each block, and lists of statements. */
#include "analysis/ir/opcode.h"
#include "analysis/print/pseudo/state.h"

/* Lists */

void statements_splice(Statements *list, Statement *after, Statements *moved) {
    if (!moved->first)
        return;
    Statement *before = after ? after->next : list->first;
    moved->first->previous = after;
    moved->last->next = before;
    *(after ? &after->next : &list->first) = moved->first;
    *(before ? &before->previous : &list->last) = moved->last;
    *moved = (Statements){0};
}

Statements statements_cut(Statements *list, Statement *first, Statement *last) {
    if (!first)
        return (Statements){0};
    *(first->previous ? &first->previous->next : &list->first) = last->next;
    *(last->next ? &last->next->previous : &list->last) = first->previous;
    first->previous = last->next = NULL;
    return (Statements){first, last};
}

Statement *statements_add(Pseudocoder *coder, Statements *list, StatementKind kind, InstRef inst,
                          Expr *expr) {
    Statement *statement = ARENA_NEW(&coder->arena, Statement, 1);
    statement->kind = kind;
    statement->inst = inst;
    statement->expr = expr;
    statements_splice(list, list->last, &(Statements){statement, statement});
    return statement;
}

Statement *statements_add_assignment(Pseudocoder *coder, Statements *list, InstRef inst,
                                     Local *target, Expr *value) {
    Expr *word = statements_word(coder, target);
    return statements_add(coder, list, STATEMENT_EXPRESSION, inst,
                          expr_binary(&coder->arena, OPERATOR_ASSIGN, word, value));
}

void statements_drop(Statements *list, Statement *statement) {
    statements_cut(list, statement, statement);
}

void statements_absorb(Pseudocoder *coder, const Statement *kept, const Statement *gone) {
    if (gone->inst && gone->inst != kept->inst)
        slot_of(coder, gone->inst)->absorbed_by = kept->inst;
}

/* Locals */

void locals_visit(Expr *expr, void (*visit)(void *data, Expr *word), void *data) {
    if (expr && expr->kind == EXPR_WORD && expr->local)
        visit(data, expr);
    for (uint32_t i = 0; expr && i < expr->count; i++)
        locals_visit(expr->args[i], visit, data);
}

typedef struct LocalSearch {
    const Local *local;
    bool is_found;
} LocalSearch;

static void note_found(void *data, Expr *word) {
    LocalSearch *search = data;
    search->is_found |= word->local == search->local;
}

bool locals_mention(Expr *expr, const Local *local) {
    LocalSearch search = {local, false};
    locals_visit(expr, note_found, &search);
    return search.is_found;
}

Expr *statements_word(Pseudocoder *coder, Local *local) {
    Expr *word = expr_word(&coder->arena, (Str){0}, 0);
    word->local = local;
    word->numeric =
        local->type ? numeric_of(type_declared(coder->ir, local->type)) : numeric_bool(1);
    return word;
}

static Local *local_of(Pseudocoder *coder, InstRef inst, const Expr *value) {
    Slot *slot = slot_of(coder, inst);
    if (!slot->local) {
        slot->local = naming_local(coder, inst, value);
        slot->local->may_dissolve = slot->local->is_made_up && !slot->qualifiers &&
                                    ir_inst(coder->ir, inst)->opcode == SpvOpPhi;
    }
    return slot->local;
}

Expr *statements_operand(Printer *printer, IdRef id) {
    Pseudocoder *coder = (Pseudocoder *)printer;
    InstRef producer = schedule_producer(coder, id);
    if (!producer || ir_inst(coder->ir, producer)->opcode == SpvOpLabel)
        return expr_word(&coder->arena, ir_id_name(coder->ir, id), 0);
    const Slot *slot = slot_of(coder, producer);
    if (slot->is_inlined && slot->expr)
        return slot->expr;
    InstRef named = ir_definition(coder->ir, id);
    return printer_named(printer, statements_word(coder, local_of(coder, named, NULL)), id);
}

/* Blocks */

/* GLSL has no expression for a struct or an array with one part replaced. */
static bool add_insertion(Pseudocoder *coder, Statements *list, InstRef inst) {
    const Ir *ir = coder->ir;
    Printer *printer = &coder->printer;
    Expr *whole = printer_operand(printer, ir_arg_id(ir, inst, 1));
    if (ir_inst(ir, inst)->flags & INST_OPAQUE || !printer_part(printer, whole, inst) ||
        ir_arg_count(ir, inst) > TYPE_MAX_DEPTH)
        return false;
    if (ir_inst(ir, ir_definition(ir, ir_arg_id(ir, inst, 1)))->opcode != SpvOpUndef)
        statements_add_assignment(coder, list, inst, local_of(coder, inst, whole), whole);
    Expr *part = printer_part(printer, statements_word(coder, local_of(coder, inst, NULL)), inst);
    statements_add(
        coder, list, STATEMENT_EXPRESSION, inst,
        expr_assign(&coder->arena, part, printer_operand(printer, ir_arg_id(ir, inst, 0))));
    return true;
}

static void add_variable(Pseudocoder *coder, Statements *list, InstRef inst) {
    const Ir *ir = coder->ir;
    IdRef initializer = ir_arg_id(ir, inst, ir_inst(ir, inst)->opcode == SpvOpVariable ? 1 : 2);
    if (slot_of(coder, inst)->store)
        return;
    Local *local = local_of(coder, inst, NULL);
    if (initializer)
        statements_add_assignment(coder, list, inst, local,
                                  printer_operand(&coder->printer, initializer));
}

/* An id that is defined twice has one local, but a local does not outlive its function. */
static InstRef namesake_of(const Ir *ir, InstRef inst) {
    InstRef first = ir_definition(ir, ir_inst(ir, inst)->result);
    return ir_inst(ir, first)->function == ir_inst(ir, inst)->function ? first : inst;
}

static void add_instruction(Pseudocoder *coder, Statements *list, InstRef ref) {
    const Ir *ir = coder->ir;
    const Inst *inst = ir_inst(ir, ref);
    Slot *slot = slot_of(coder, ref);
    if (slot->is_inlined && slot->is_copy && inst->opcode == SpvOpStore) {
        Expr *value = printer_operand(&coder->printer, ir_arg_id(ir, ref, 1));
        slot->expr = expr_new(&coder->arena, EXPR_PREFIX, (Numeric){0}, &value, 1);
        slot->expr->op = OPERATOR_ADDRESS;
        return;
    }
    if (inst->opcode == SpvOpCompositeInsert &&
        !type_is(type_declared(ir, inst->type), TYPE_VECTOR) && add_insertion(coder, list, ref))
        return;
    Expr *expr = printer_instruction(&coder->printer, ref);
    bool is_used = slot->direct || !(ir_flags(ir, ref) & OP_EFFECTS) || inst->flags & INST_OPAQUE;
    if (slot->is_inlined)
        slot->expr = expr;
    else if (inst->result && is_used && !type_is(type_declared(ir, inst->type), TYPE_VOID))
        statements_add_assignment(coder, list, ref, local_of(coder, namesake_of(ir, ref), expr),
                                  expr);
    else
        statements_add(coder, list, STATEMENT_EXPRESSION, ref, expr);
}

void statements_make(Pseudocoder *coder) {
    const Ir *ir = coder->ir;
    const Cfg *cfg = coder->cfg;
    coder->blocks = ARENA_NEW(&coder->arena, Statements, coder->block_starts.count);
    for (uint32_t block = 1; block + 1 < coder->block_starts.count; block++) {
        const Block *own = &cfg->blocks[block <= cfg->block_count ? block : 0];
        const uint32_t *starts = coder->block_starts.items + block;
        for (uint32_t i = starts[0]; i < starts[1] && pace_tick(ir->pace); i++) {
            InstRef ref = coder->insts.items[i];
            const Inst *inst = ir_inst(ir, ref);
            if (opcode_is(inst->opcode, FAMILY_VARIABLE) && inst->result)
                add_variable(coder, &coder->blocks[block], ref);
            else if (inst->opcode == SpvOpFunctionParameter || inst->opcode == SpvOpPhi)
                local_of(coder, ref, NULL);
            else if (!slot_of(coder, ref)->is_omitted && ref != own->terminator &&
                     ref != own->merge && inst->opcode != SpvOpLabel && inst->opcode != SpvOpNop)
                add_instruction(coder, &coder->blocks[block], ref);
        }
    }
}

/* Phis. All those of an edge are assigned at once, so each goes after those that read its variable,
 * and a cycle is broken with a further variable. */

typedef struct PendingCopy {
    Local *target;
    Expr *value; /* null once it is assigned */
    InstRef phi;
    uint32_t readers; /* among the others that are pending */
} PendingCopy;

typedef struct EdgeCopies {
    ARRAY(PendingCopy) pending;
    Map places; /* from a Local to its copy, plus one */
    U32Array ready;
    uint32_t current;
    int change;
} EdgeCopies;

static void count_reader(void *data, Expr *word) {
    EdgeCopies *edge = data;
    uint32_t place = map_get(&edge->places, (uintptr_t)word->local);
    if (!place || place - 1 == edge->current)
        return;
    PendingCopy *read = &edge->pending.items[place - 1];
    read->readers += (uint32_t)edge->change;
    if (!read->readers && read->value)
        array_push(&edge->ready, place - 1);
}

static void note_reads(EdgeCopies *edge, uint32_t index, int change) {
    edge->current = index;
    edge->change = change;
    locals_visit(edge->pending.items[index].value, count_reader, edge);
}

/* A counter's step goes last, where it can move into the head of a for. */
static bool is_step(const PendingCopy *copy) {
    const Expr *value = copy->value;
    return (expr_is(value, OPERATOR_ADD) || expr_is(value, OPERATOR_SUBTRACT)) &&
           numeric_is_integer(value->numeric) && value->args[0]->kind == EXPR_WORD &&
           value->args[0]->local == copy->target && value->args[1]->kind == EXPR_NUMBER;
}

static void gather_copies(Pseudocoder *coder, EdgeCopies *edge, uint32_t first) {
    for (uint32_t next = first; next; next = coder->copies.items[next - 1].next) {
        PhiCopy copy = coder->copies.items[next - 1];
        Local *target = local_of(coder, copy.phi, NULL);
        Expr *value = copy.known
                          ? expr_number(&coder->arena, numeric_bool(1).format, copy.known > 0)
                          : printer_operand(&coder->printer, copy.value);
        if ((value->kind != EXPR_WORD || value->local != target) &&
            ir_inst(coder->ir, ir_definition(coder->ir, copy.value))->opcode != SpvOpUndef)
            array_push(&edge->pending, (PendingCopy){target, value, copy.phi, 0});
    }
    for (uint32_t i = 0; i < edge->pending.count; i++)
        map_put(&edge->places, (uintptr_t)edge->pending.items[i].target, i + 1);
    for (uint32_t i = 0; i < edge->pending.count; i++)
        note_reads(edge, i, 1);
    for (int steps = 1; steps >= 0; steps--)
        for (uint32_t i = 0; i < edge->pending.count; i++)
            if (!edge->pending.items[i].readers && is_step(&edge->pending.items[i]) == steps)
                array_push(&edge->ready, i);
}

void statements_add_copies(Pseudocoder *coder, Statements *list, BlockRef from, BlockRef to) {
    EdgeCopies edge = {0};
    gather_copies(coder, &edge, map_get(&coder->edges, map_pair(from, to)));
    for (uint32_t left = edge.pending.count, unsaved = 0; left;) {
        bool is_ready = edge.ready.count;
        uint32_t index = is_ready ? edge.ready.items[--edge.ready.count] : unsaved++;
        PendingCopy *copy = &edge.pending.items[index];
        if (!copy->value)
            continue;
        Local *target =
            is_ready ? copy->target : naming_helper(coder, "next", copy->target->type, copy->phi);
        statements_add_assignment(coder, list, copy->phi, target, copy->value);
        note_reads(&edge, index, -1);
        copy->value = is_ready ? NULL : statements_word(coder, target);
        left -= is_ready;
    }
    array_free(&edge.pending);
    array_free(&edge.ready);
    map_free(&edge.places);
}
