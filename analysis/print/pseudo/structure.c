/* Nests the blocks of a function. A construct claims the block where its paths meet again, from its
 * merge instruction or else from the dominators, and is followed by it. An edge to any other block
 * brings that block in place if it is the only way there, and is otherwise a goto. So the
 * statements mean what the branches do, even where the merge instructions are wrong or missing. */
#include "analysis/cfg/dom.h"
#include "analysis/cfg/loop.h"
#include "analysis/print/pseudo/state.h"

enum { MAX_NESTING = 256 };

typedef struct BlockUse {
    bool is_written, is_claimed, is_open_loop;
    uint32_t entries;  /* forward edges from blocks that can run */
    BlockRef meeting;  /* the first block with several entries that it dominates directly */
    BlockRef falls_to; /* of a case: the next one */
    bool is_fallen_into;
} BlockUse;

/* The innermost switch, where no loop lies within it. */
typedef struct OpenSwitch {
    Statement *statement;
    BlockRef merge;
    Local *leaves_loop; /* GLSL's break cannot pass a switch, so this is set and tested after it */
} OpenSwitch;

typedef struct Context {
    BlockRef follow; /* where the end of the list leads */
    Statement *loop;
    BlockRef loop_merge, loop_continue;
    OpenSwitch *open_switch;
    unsigned depth;
} Context;

typedef struct Nester {
    Pseudocoder *coder;
    const Ir *ir;
    const Cfg *cfg;
    BlockUse *uses;
    ARRAY(Statement *) exit_tests; /* after the switches that have `leaves_loop` */
} Nester;

static void add_sequence(Nester *nester, Statements *list, BlockRef block, Context context);

static BlockRef target_of(const Nester *nester, InstRef inst, uint32_t arg) {
    return cfg_block_named(nester->cfg, nester->ir, ir_arg_id(nester->ir, inst, arg));
}

/* Returns the block, or 0 if it is written or spoken for. */
static BlockRef claim(Nester *nester, BlockRef block) {
    BlockUse *use = &nester->uses[block];
    if (!block || use->is_written || use->is_claimed)
        return 0;
    use->is_claimed = true;
    return block;
}

/* The same for a block that only paths through `header` reach. */
static BlockRef claim_below(Nester *nester, BlockRef header, BlockRef block) {
    const Cfg *cfg = nester->cfg;
    bool is_below = !cfg_is_reachable(cfg, block) || dom_dominates(cfg->dominators, header, block);
    return is_below ? claim(nester, block) : 0;
}

static void add_goto(Nester *nester, Statements *list, InstRef inst, BlockRef to) {
    Pseudocoder *coder = nester->coder;
    statements_add(coder, list, STATEMENT_GOTO, inst, NULL)->block = to;
    coder->has_gotos = true;
    if (!coder->labels[to]) {
        InstRef second = coder->insts.items[coder->block_starts.items[to + 1] - 1];
        coder->labels[to] = naming_helper(coder, "label", 0, second);
    }
}

static void add_jump(Nester *nester, Statements *list, StatementKind kind, InstRef inst,
                     Statement *target) {
    statements_add(nester->coder, list, kind, inst, NULL)->target = target;
    *(kind == STATEMENT_BREAK ? &target->breaks : &target->continues) += 1;
}

static Expr *truth(Nester *nester, bool value) {
    return expr_number(&nester->coder->arena, numeric_bool(1).format, value);
}

static void leave_loop(Nester *nester, Statements *list, InstRef inst, Context context) {
    OpenSwitch *open = context.open_switch;
    if (open) {
        if (!open->leaves_loop)
            open->leaves_loop = naming_helper(nester->coder, "leave", 0, 0);
        statements_add_assignment(nester->coder, list, inst, open->leaves_loop,
                                  truth(nester, true));
    }
    add_jump(nester, list, STATEMENT_BREAK, inst, open ? open->statement : context.loop);
}

/* Returns the block that is to be written next in this list, or 0 if the list is complete. */
static BlockRef jump_to(Nester *nester, Statements *list, InstRef inst, BlockRef to,
                        Context context) {
    if (to == context.follow)
        return 0;
    if (context.open_switch && to == context.open_switch->merge)
        add_jump(nester, list, STATEMENT_BREAK, inst, context.open_switch->statement);
    else if (to == context.loop_merge)
        leave_loop(nester, list, inst, context);
    else if (to == context.loop_continue)
        add_jump(nester, list, STATEMENT_CONTINUE, inst, context.loop);
    else if (nester->uses[to].entries <= 1 && context.depth < MAX_NESTING && claim(nester, to))
        return to;
    else
        add_goto(nester, list, inst, to);
    return 0;
}

static BlockRef follow_edge(Nester *nester, Statements *list, BlockRef from, uint32_t arg,
                            Context context) {
    InstRef branch = nester->cfg->blocks[from].terminator;
    BlockRef to = target_of(nester, branch, arg);
    if (!to) {
        Expr *label = printer_argument(&nester->coder->printer, ir_arg(nester->ir, branch, arg));
        statements_add(nester->coder, list, STATEMENT_END, branch,
                       arg < ir_arg_count(nester->ir, branch) ? label : NULL)
            ->word = STR("goto");
        return 0;
    }
    statements_add_copies(nester->coder, list, from, to);
    return jump_to(nester, list, branch, to, context);
}

static void add_arm(Nester *nester, Statements *list, BlockRef from, uint32_t arg,
                    Context context) {
    add_sequence(nester, list, follow_edge(nester, list, from, arg, context), context);
}

static BlockRef claim_merge(Nester *nester, BlockRef block) {
    InstRef merge = nester->cfg->blocks[block].merge;
    bool is_given = ir_inst(nester->ir, merge)->opcode == SpvOpSelectionMerge;
    return claim_below(nester, block,
                       is_given ? target_of(nester, merge, 0) : nester->uses[block].meeting);
}

/* Selections */

static BlockRef add_if(Nester *nester, Statements *list, BlockRef block, Context context) {
    Pseudocoder *coder = nester->coder;
    InstRef branch = nester->cfg->blocks[block].terminator;
    Expr *condition = printer_operand(&coder->printer, ir_arg_id(nester->ir, branch, 0));
    Statement *choice = statements_add(coder, list, STATEMENT_IF, branch, condition);
    if (target_of(nester, branch, 1) == target_of(nester, branch, 2))
        return follow_edge(nester, list, block, 1, context);
    BlockRef merge = claim_merge(nester, block);
    context.follow = merge ? merge : context.follow;
    context.depth++;
    BlockRef if_true = follow_edge(nester, &choice->body, block, 1, context);
    BlockRef if_false = follow_edge(nester, &choice->other, block, 2, context);
    /* Where one arm only jumps away, the other need not nest. */
    if (!merge && statements_end_in_jump(if_true ? &choice->other : &choice->body) &&
        !if_true != !if_false) {
        statements_splice(list, choice, if_true ? &choice->body : &choice->other);
        return if_true ? if_true : if_false;
    }
    add_sequence(nester, &choice->body, if_true, context);
    add_sequence(nester, &choice->other, if_false, context);
    return merge;
}

typedef struct Case {
    BlockRef block;
    uint32_t arg; /* the first that names it */
    Builder labels;
    bool owns_block;
} Case;

typedef ARRAY(Case) Cases;

/* One for each target, in the order of the operands, with the default last. */
static Cases read_cases(Nester *nester, InstRef branch, BlockRef merge, Map *places) {
    const Ir *ir = nester->ir;
    const Type *type = type_of(ir, ir_arg_id(ir, branch, 0));
    NumberFormat format = type_is(type, TYPE_INT) ? type->format : NUMBER_WORD;
    uint32_t end = ir_arg_count(ir, branch);
    Cases cases = {0};
    for (uint32_t next = 3; next < end + 2; next += 2) {
        uint32_t arg = next < end ? next : 1;
        BlockRef to = target_of(nester, branch, arg);
        uint64_t key = to ? to : map_pair(1, arg);
        if (to && to == merge && to == target_of(nester, branch, 1) &&
            !map_get(&nester->coder->edges, map_pair(cfg_block_of(nester->cfg, ir, branch), to)))
            continue;
        if (!map_get(places, key)) {
            array_push(&cases, (Case){.block = to, .arg = arg});
            map_put(places, key, cases.count);
        }
        Builder *labels = &cases.items[map_get(places, key) - 1].labels;
        builder_text(labels, labels->length ? " " : "");
        builder_text(labels, arg == 1 ? "default" : "case ");
        if (arg != 1)
            expr_write(
                labels,
                expr_number(&nester->coder->arena, format, ir_arg_literal(ir, branch, arg - 1)),
                NULL);
        builder_char(labels, ':');
    }
    return cases;
}

/* Claims the cases' blocks, and finds which falls into which. */
static void link_cases(Nester *nester, BlockRef header, Cases *cases, const Map *places) {
    const Cfg *cfg = nester->cfg;
    ARRAY_EACH (arm, *cases)
        arm->owns_block =
            dom_parent(cfg->dominators, arm->block) == header && claim(nester, arm->block);
    ARRAY_EACH (arm, *cases) {
        BlockList predecessors = cfg->blocks[arm->owns_block ? arm->block : 0].predecessors;
        uint32_t forward = cfg_count_below(predecessors, arm->block);
        BlockRef source = forward ? predecessors.items[forward - 1] : 0;
        while (source > header && dom_parent(cfg->dominators, source) != header)
            source = dom_parent(cfg->dominators, source);
        uint32_t place = source > header ? map_get(places, source) : 0;
        if (place && cases->items[place - 1].owns_block && !nester->uses[source].falls_to) {
            nester->uses[source].falls_to = arm->block;
            nester->uses[arm->block].is_fallen_into = true;
        }
    }
}

static void add_case(Nester *nester, Statements *list, BlockRef header, Case *arm,
                     Context context) {
    Pseudocoder *coder = nester->coder;
    Statement *choice = context.open_switch->statement;
    Statement *label =
        statements_add(coder, &choice->body, STATEMENT_CASE,
                       arm->owns_block ? nester->cfg->blocks[arm->block].label : 0, NULL);
    label->word = builder_finish(&arm->labels, &coder->arena);
    if (!arm->owns_block) {
        add_arm(nester, &label->body, header, arm->arg, context);
        return;
    }
    /* A case that another falls into must get its phis' values before the switch. */
    Statements copies = {0};
    statements_add_copies(coder, &copies, header, arm->block);
    if (nester->uses[arm->block].is_fallen_into)
        statements_splice(list, choice->previous, &copies);
    statements_splice(&label->body, NULL, &copies);
    context.follow = nester->uses[arm->block].falls_to;
    add_sequence(nester, &label->body, arm->block, context);
}

static BlockRef add_switch(Nester *nester, Statements *list, BlockRef block, Context outer) {
    Pseudocoder *coder = nester->coder;
    InstRef branch = nester->cfg->blocks[block].terminator;
    Expr *selector = printer_operand(&coder->printer, ir_arg_id(nester->ir, branch, 0));
    Statement *choice = statements_add(coder, list, STATEMENT_SWITCH, branch, selector);
    OpenSwitch open = {choice, claim_merge(nester, block), NULL};
    BlockRef merge = open.merge;
    open.merge = merge ? merge : outer.follow;
    Context context = outer;
    context.follow = 0;
    context.open_switch = &open;
    context.depth += 2;
    uint32_t continues = outer.loop ? outer.loop->continues : 0;
    Map places = {0};
    Cases cases = read_cases(nester, branch, open.merge, &places);
    if (context.depth < MAX_NESTING)
        link_cases(nester, block, &cases, &places);
    ARRAY_EACH (first, cases) {
        bool starts_run = !first->owns_block || !nester->uses[first->block].is_fallen_into;
        for (Case *arm = starts_run ? first : NULL; arm;) {
            add_case(nester, list, block, arm, context);
            BlockRef next = arm->owns_block ? nester->uses[arm->block].falls_to : 0;
            arm = next ? &cases.items[map_get(&places, next) - 1] : NULL;
        }
    }
    choice->continues = outer.loop ? outer.loop->continues - continues : 0;
    if (ir_arg_count(nester->ir, branch) <= 2 && !selector->has_effect)
        choice->kind = STATEMENT_ONCE;
    array_free(&cases);
    map_free(&places);
    if (open.leaves_loop) {
        Statements reset = {0};
        statements_add_assignment(coder, &reset, 0, open.leaves_loop, truth(nester, false));
        statements_splice(list, choice->previous, &reset);
        Statement *test =
            statements_add(coder, list, STATEMENT_IF, 0, statements_word(coder, open.leaves_loop));
        leave_loop(nester, &test->body, 0, outer);
        array_push(&nester->exit_tests, test);
    }
    return merge;
}

/* Loops */

/* Without a merge instruction: the last block that it leaves to, where the others tend to lead. */
static BlockRef natural_merge(Nester *nester, BlockRef header) {
    const Cfg *cfg = nester->cfg;
    LoopRef loop = loop_headed_by(cfg, header);
    BlockRef merge = 0;
    for (BlockRef block = cfg->loops[loop].first_exiting; block;
         block = cfg->blocks[block].next_exiting)
        ARRAY_EACH (to, cfg->blocks[block].successors)
            if (*to > cfg->loops[loop].last && *to > merge)
                merge = *to;
    return merge;
}

static BlockRef add_loop(Nester *nester, Statements *list, BlockRef header, Context outer) {
    InstRef given = nester->cfg->blocks[header].merge;
    bool is_given = ir_inst(nester->ir, given)->opcode == SpvOpLoopMerge;
    BlockRef exit = is_given ? target_of(nester, given, 0) : natural_merge(nester, header);
    BlockRef merge = claim_below(nester, header, exit);
    BlockRef step = is_given ? claim_below(nester, header, target_of(nester, given, 1)) : 0;
    Statement *loop =
        statements_add(nester->coder, list, STATEMENT_LOOP, is_given ? given : 0, NULL);
    Context context = {.follow = step ? step : header,
                       .loop = loop,
                       .loop_merge = exit,
                       .loop_continue = step ? step : header,
                       .depth = outer.depth + 2};
    nester->uses[header].is_open_loop = true;
    add_sequence(nester, &loop->body, header, context);
    context.follow = header;
    context.loop_continue = 0;
    add_sequence(nester, &loop->other, step, context);
    if (merge || !loop->breaks)
        return merge;
    return jump_to(nester, list, 0, exit, outer);
}

/* Blocks */

static void add_end(Nester *nester, Statements *list, InstRef terminator) {
    Printer *printer = &nester->coder->printer;
    Statement *end = statements_add(nester->coder, list, STATEMENT_END, terminator, NULL);
    switch (ir_inst(nester->ir, terminator)->opcode) {
    case SpvOpReturnValue:
        end->expr = printer_operand(printer, ir_arg_id(nester->ir, terminator, 0));
        end->word = STR("return");
        break;
    case SpvOpReturn:
        end->word = STR("return");
        break;
    case SpvOpKill:
        end->word = STR("discard");
        break;
    case SpvOpTerminateInvocation:
        end->word = STR("terminateInvocation");
        break;
    case SpvOpIgnoreIntersectionKHR:
        end->word = STR("ignoreIntersectionEXT");
        break;
    case SpvOpTerminateRayKHR:
        end->word = STR("terminateRayEXT");
        break;
    default:
        if (terminator)
            end->expr = printer_instruction(printer, terminator);
        else
            end->word = STR("/* no terminator */");
    }
}

static BlockRef add_block(Nester *nester, Statements *list, BlockRef block, Context context) {
    Pseudocoder *coder = nester->coder;
    const Block *own = &nester->cfg->blocks[block];
    BlockUse *use = &nester->uses[block];
    if (!use->is_open_loop) {
        use->is_written = true;
        statements_add(coder, list, STATEMENT_LABEL, own->label, NULL)->block = block;
        if (loop_headed_by(nester->cfg, block) && context.depth < MAX_NESTING)
            return add_loop(nester, list, block, context);
    }
    statements_splice(list, list->last, &coder->blocks[block]);
    switch (ir_inst(nester->ir, own->terminator)->opcode) {
    case SpvOpBranch:
        return follow_edge(nester, list, block, 0, context);
    case SpvOpBranchConditional:
        return add_if(nester, list, block, context);
    case SpvOpSwitch:
        return add_switch(nester, list, block, context);
    case SpvOpUnreachable:
        if (cfg_is_reachable(nester->cfg, block) || nester->coder->labels[block])
            add_end(nester, list, own->terminator);
        return 0;
    default:
        add_end(nester, list, own->terminator);
        return 0;
    }
}

static void add_sequence(Nester *nester, Statements *list, BlockRef block, Context context) {
    while (block)
        block = add_block(nester, list, block, context);
}

static void count_entries(Nester *nester) {
    const Cfg *cfg = nester->cfg;
    for (BlockRef block = 1; block <= cfg->block_count; block++) {
        BlockList predecessors = cfg->blocks[block].predecessors;
        bool can_run = cfg_is_reachable(cfg, block);
        uint32_t entries = can_run ? cfg_count_below(predecessors, block) : predecessors.count;
        nester->uses[block].entries = entries;
        BlockRef above = can_run ? dom_parent(cfg->dominators, block) : 0;
        if (entries > 1 && above && !nester->uses[above].meeting &&
            (!cfg->blocks[above].loop || cfg_loop_contains(cfg, cfg->blocks[above].loop, block)))
            nester->uses[above].meeting = block;
    }
}

Statements structure_function(Pseudocoder *coder) {
    const Cfg *cfg = coder->cfg;
    Nester nester = {coder, coder->ir, cfg,
                     .uses = ARENA_NEW(&coder->arena, BlockUse, cfg->block_count + 1)};
    coder->labels = ARENA_NEW(&coder->arena, Local *, cfg->block_count + 1);
    coder->has_gotos = false;
    if (!cfg->block_count)
        return coder->blocks[1];
    count_entries(&nester);
    Statements body = {0};
    /* After the entry come the blocks that gotos lead to, and dead ones that hold something. */
    for (bool has_more = true; has_more;) {
        has_more = false;
        for (BlockRef block = 1; block <= cfg->block_count; block++) {
            bool is_shown = block == 1 || coder->labels[block] || coder->blocks[block].first ||
                            cfg_is_reachable(cfg, block) || cfg->incomplete;
            if (nester.uses[block].is_written || !is_shown)
                continue;
            if (block != 1 && !coder->labels[block]) {
                Statements unused = {0};
                add_goto(&nester, &unused, 0, block);
            }
            add_sequence(&nester, &body, block, (Context){0});
            has_more = true;
        }
    }
    /* A goto may lead back into a switch, past the statement that clears its flag. */
    for (uint32_t i = 0; i < nester.exit_tests.count && coder->has_gotos; i++) {
        Statement *test = nester.exit_tests.items[i];
        Statements reset = {0};
        statements_add_assignment(coder, &reset, 0, test->expr->local, truth(&nester, false));
        statements_splice(&test->body, NULL, &reset);
    }
    array_free(&nester.exit_tests);
    return body;
}
