#include "analysis/print/view.h"

#include "analysis/ir/names.h"
#include "analysis/ir/opcode.h"

enum { MAX_USES = 32, MAX_ID = 64, MAX_WORDS_COMPARED = 64, MAX_PHI_OPERANDS = 16 };
enum { BRIEF_DEPTH = 16, BRIEF_BUDGET = 48, WHOLE_DEPTH = 64, WHOLE_BUDGET = 400 };

static Str id_text(Viewer *viewer, IdRef id) {
    Str text = ir_id_name(viewer->printer.ir, id);
    return text.length <= MAX_ID ? text
                                 : str_format(viewer->printer.arena, "%.*s…", MAX_ID, text.data);
}

static Str name_or_id(Printer *printer, IdRef id) {
    Str name = names_of(printer->arena, printer->ir, id);
    return name.length ? name : id_text((Viewer *)printer, id);
}

static Expr *word_for(Viewer *viewer, IdRef id, Str text) {
    return printer_named(&viewer->printer, expr_word(viewer->printer.arena, text, id), id);
}

bool view_is_id(const Expr *expr) {
    return expr->kind == EXPR_WORD && expr->text.length && expr->text.data[0] == '%';
}

/* Uses */

static InstRef find_user(const Ir *ir, IdRef id) {
    InstRef user = 0;
    IR_EACH_USE (use, ir, ir_id(ir, id)->use_count <= MAX_USES ? id : 0) {
        if (ir_only_describes(ir, use->inst))
            continue;
        Evaluations mention = printer_mention(ir, use->inst, (uint32_t)ir_arg_index(ir, use));
        if (mention == MENTION_REPEATED || (user && mention != MENTION_NEVER))
            return 0;
        user = mention == MENTION_NEVER ? user : use->inst;
    }
    return user;
}

/* Each value in a tree asks this of all those between it and the root. */
static InstRef direct_user(Viewer *viewer, IdRef id) {
    struct RecentUser *recent = &viewer->recent_users[id % VIEW_RECENT_USERS];
    if (recent->id != id)
        *recent = (struct RecentUser){id, find_user(viewer->printer.ir, id)};
    return recent->user;
}

InstRef view_sole_user(Viewer *viewer, InstRef inst) {
    const Ir *ir = viewer->printer.ir;
    InstRef user = direct_user(viewer, ir_inst(ir, inst)->result);
    if (ir_inst(ir, user)->opcode != SpvOpStore)
        return user;
    Temporary temporary = access_temporary(&viewer->accesses, ir_arg_id(ir, user, 0));
    return temporary.store == user ? temporary.reader : user;
}

/* Operands */

static Expr *written_out(Viewer *viewer, InstRef inst, bool is_repeated) {
    bool was_repeated = viewer->is_repeated;
    InstRef user = viewer->user;
    viewer->user = inst;
    viewer->is_repeated |= is_repeated;
    viewer->depth_left--;
    Expr *expr = printer_instruction(&viewer->printer, inst);
    viewer->depth_left++;
    viewer->is_repeated = was_repeated;
    viewer->user = user;
    return expr;
}

static Expr *reference(Viewer *viewer, IdRef id) {
    Printer *printer = &viewer->printer;
    Temporary temporary = access_temporary(&viewer->accesses, id);
    if (!temporary.store || !viewer->depth_left || temporary.store == viewer->place)
        return word_for(viewer, id, printer_name(printer, id));
    viewer->depth_left--;
    Expr *value = printer_operand(printer, ir_arg_id(printer->ir, temporary.store, 1));
    viewer->depth_left++;
    Expr *address = expr_new(printer->arena, EXPR_PREFIX, (Numeric){0}, &value, 1);
    address->op = OPERATOR_ADDRESS;
    return address;
}

static bool can_write_out(Viewer *viewer, InstRef ref, bool is_shared) {
    const Ir *ir = viewer->printer.ir;
    const Inst *inst = ir_inst(ir, ref);
    if (!viewer->depth_left || inst->opcode == SpvOpPhi || inst->flags & INST_DEBUG ||
        !inst->type || inst->function != ir_inst(ir, viewer->place)->function ||
        !ir_is_before(ir, ref, viewer->user))
        return false;
    bool is_load = inst->opcode == SpvOpLoad;
    if (!is_load && !printer_is_path(ir, ref) && inst->result != viewer->forced &&
        (is_shared || viewer->is_repeated || inst->block != viewer->home))
        return false;
    if (viewer->extent == VIEW_REPEATABLE && facts_flags(viewer->module, ref) & OP_EFFECTS)
        return false;
    /* A temporary is read as what was stored to it, which is then checked by itself. */
    if (is_load && access_temporary(&viewer->accesses, ir_arg_id(ir, ref, 0)).store)
        return true;
    return holds_read(viewer, ref, access_read(&viewer->accesses, ref));
}

static Expr *local_operand(Printer *printer, IdRef id) {
    Viewer *viewer = (Viewer *)printer;
    const Ir *ir = printer->ir;
    InstRef inst = ir_sound_definition(ir, id);
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    if (!inst || !viewer->budget)
        return word_for(viewer, id, id_text(viewer, id));
    viewer->budget--;
    if (opcode == SpvOpFunctionParameter || opcode_is(opcode, FAMILY_VARIABLE))
        return reference(viewer, id);
    bool is_pointer = type_is(type_of(ir, id), TYPE_POINTER);
    bool is_shared = !direct_user(viewer, id);
    Expr *name =
        is_pointer || (id == viewer->forced && !is_shared) ? NULL : holds_name(viewer, inst);
    if (name)
        return printer_named(printer, name, id);
    if (!can_write_out(viewer, inst, is_shared))
        return word_for(viewer, id, id_text(viewer, id));
    /* Each use of "(a + b).x" would show the sum again. */
    bool is_repeated =
        is_shared && !is_pointer && id != viewer->forced &&
        (opcode != SpvOpLoad || access_temporary(&viewer->accesses, ir_arg_id(ir, inst, 0)).store);
    Expr *expr = written_out(viewer, inst, is_repeated);
    if (!is_pointer && expr->size > 1)
        expr->result = id;
    return expr;
}

void viewer_open(Viewer *viewer, Module *module, Layouts *layouts, Arena *arena) {
    const Ir *ir = module_ir(module);
    *viewer = (Viewer){.printer = {.ir = ir,
                                   .layouts = layouts,
                                   .arena = arena,
                                   .local = local_operand,
                                   .name = name_or_id},
                       .module = module};
    printer_open(&viewer->printer);
    viewer->accesses = (Accesses){.ir = ir, .has_addresses = viewer->printer.has_addresses};
}

void viewer_close(Viewer *viewer) {
    printer_close(&viewer->printer);
    access_free(&viewer->accesses);
    array_free(&viewer->branches);
    array_free(&viewer->spans);
}

static void look_from(Viewer *viewer, InstRef place) {
    viewer->place = viewer->user = place;
    viewer->home = ir_inst(viewer->printer.ir, place)->block;
}

static void start(Viewer *viewer, InstRef place, ViewExtent extent) {
    look_from(viewer, place);
    viewer->forced = 0;
    viewer->extent = extent;
    viewer->depth_left = extent == VIEW_WHOLE ? WHOLE_DEPTH : BRIEF_DEPTH;
    viewer->budget = extent == VIEW_WHOLE ? WHOLE_BUDGET : BRIEF_BUDGET;
}

/* Phis */

/* 1 if the edge from `source` lies on the side of the branch that is taken when it holds, -1 if on
 * the other, and 0 if that is not sure. */
static int side_of(const Cfg *cfg, BlockRef branch, BlockRef source, BlockRef join) {
    BlockList sides = cfg->blocks[branch].successors;
    for (uint32_t i = 0; i < sides.count; i++) {
        BlockRef side = sides.items[i];
        if (side == join ? source == branch
                         : cfg->blocks[side].predecessors.count == 1 &&
                               dom_dominates(cfg->dominators, side, source))
            return i ? -1 : 1;
    }
    return 0;
}

/* Each value is read at the end of the block that it comes from. */
static Expr *phi(Viewer *viewer, InstRef inst) {
    Printer *printer = &viewer->printer;
    const Ir *ir = printer->ir;
    const Cfg *cfg = facts_cfg(viewer->module, ir_inst(ir, inst)->function);
    BlockRef join = cfg_block_of(cfg, ir, inst), above = dom_parent(cfg->dominators, join);
    InstRef branch = cfg->blocks[above].terminator;
    uint32_t count = ir_arg_count(ir, inst) / 2;
    bool is_choice = count == 2 && !cfg->incomplete && cfg->blocks[join].predecessors.count == 2 &&
                     ir_inst(ir, branch)->opcode == SpvOpBranchConditional;
    Expr *values[MAX_PHI_OPERANDS + 1];
    int sides[2] = {0};
    for (uint32_t i = 0; i < count && i < MAX_PHI_OPERANDS; i++) {
        BlockRef source = cfg_block_named(cfg, ir, ir_arg_id(ir, inst, 2 * i + 1));
        IdRef value = ir_arg_id(ir, inst, 2 * i);
        look_from(viewer, cfg->blocks[source].terminator ? cfg->blocks[source].terminator : inst);
        if (is_choice)
            sides[i] = source < join ? side_of(cfg, above, source, join) : 0;
        values[i] = sides[i % 2] && value == ir_arg_id(ir, branch, 0)
                        ? expr_number(printer->arena, numeric_bool(1).format, sides[i % 2] > 0)
                        : printer_operand(printer, value);
    }
    if (sides[0] * sides[1] < 0) {
        look_from(viewer, inst);
        viewer->home = cfg->blocks[above].label;
        viewer->forced = ir_arg_id(ir, branch, 0);
        return expr_choice(printer->arena, printer_operand(printer, viewer->forced),
                           values[sides[0] < 0], values[sides[0] > 0]);
    }
    values[MAX_PHI_OPERANDS] = expr_word(printer->arena, STR("…"), 0);
    return expr_call(printer->arena, STR("phi"), numeric_of(type_of(ir, ir_inst(ir, inst)->result)),
                     values, count <= MAX_PHI_OPERANDS ? count : MAX_PHI_OPERANDS + 1);
}

/* Trees */

typedef struct Words {
    Expr *items[MAX_WORDS_COMPARED];
    uint32_t count;
} Words;

/* Where two things in one tree have the same name, a local goes by its id instead. */
static void tell_apart(Viewer *viewer, Expr *expr, Words *seen) {
    const Ir *ir = viewer->printer.ir;
    for (uint32_t i = 0; i < expr->count; i++)
        tell_apart(viewer, expr->args[i], seen);
    if (expr->kind != EXPR_WORD || !expr->id || seen->count == MAX_WORDS_COMPARED)
        return;
    for (uint32_t i = 0; i < seen->count; i++) {
        Expr *other = seen->items[i];
        if (other->id == expr->id || !str_equal(other->text, expr->text))
            continue;
        Expr *local = ir_is_global(ir, ir_definition(ir, expr->id)) ? other : expr;
        if (!layout_is_anonymous(viewer->printer.layouts, local->id))
            local->text = id_text(viewer, local->id);
    }
    seen->items[seen->count++] = expr;
}

const char *view_keyword(uint32_t opcode) {
    return opcode == SpvOpBranchConditional ? "if "
           : opcode == SpvOpSwitch          ? "switch "
           : opcode == SpvOpReturnValue     ? "return "
                                            : "";
}

bool view_has_expression(const Ir *ir, InstRef ref) {
    const Inst *inst = ir_inst(ir, ref);
    if (!inst->block || inst->flags & INST_OPAQUE || ir_is_global(ir, ref) ||
        opcode_is(inst->opcode, FAMILY_VARIABLE))
        return false;
    OpcodeFlags flags = ir_flags(ir, ref);
    if (inst->flags & INST_DEBUG)
        return flags & OP_PRINTS;
    return inst->type || *view_keyword(inst->opcode) ||
           (flags & OP_EFFECTS && ir_arg_count(ir, ref));
}

Expr *view_instruction(Viewer *viewer, InstRef inst, ViewExtent extent) {
    const Ir *ir = viewer->printer.ir;
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    bool is_choice = *view_keyword(opcode);
    start(viewer, inst, extent);
    if (is_choice || opcode == SpvOpStore)
        viewer->forced = ir_arg_id(ir, inst, !is_choice);
    Expr *expr = opcode == SpvOpPhi ? phi(viewer, inst)
                 : is_choice        ? printer_operand(&viewer->printer, viewer->forced)
                                    : printer_instruction(&viewer->printer, inst);
    Words seen;
    seen.count = 0;
    tell_apart(viewer, expr, &seen);
    return expr_is(expr, OPERATOR_ADDRESS) && !is_choice ? expr->args[0] : expr;
}

Expr *view_operand(Viewer *viewer, IdRef id, InstRef place) {
    start(viewer, place, VIEW_BRIEF);
    return printer_operand(&viewer->printer, id);
}

static Expr *constant_tree(Printer *printer, const Value *value) {
    Numeric numeric = numeric_of(value->type);
    ValueScalar scalars[VALUE_MAX_SCALARS];
    Expr *lanes[EXPR_SWIZZLE_LANES];
    if (numeric.lanes && numeric.lanes <= EXPR_SWIZZLE_LANES && value->complete &&
        value_flatten(value, scalars)) {
        for (uint32_t i = 0; i < numeric.lanes; i++)
            lanes[i] = expr_number(printer->arena, numeric.format, scalars[i].bits);
        return expr_vector(printer->arena, numeric, lanes, numeric.lanes);
    }
    Builder text = {0};
    value_write(&text, value, EXPR_SWIZZLE_LANES);
    Expr *word = expr_word(printer->arena, builder_finish(&text, printer->arena), 0);
    word->numeric = numeric;
    return word;
}

static GivenOperand given_operand(Viewer *viewer, const SimplifiedOperand *operand) {
    Printer *printer = &viewer->printer;
    IdRef id = operand->id;
    uint64_t number = 0;
    if (id && !printer_goes_by_name(printer->ir, ir_definition(printer->ir, id)))
        return (GivenOperand){id, printer_operand(printer, id)};
    Expr *expr = operand->constant && !id ? constant_tree(printer, operand->constant)
                 : id                     ? expr_word(printer->arena, id_text(viewer, id), id)
                                          : expr_word(printer->arena, operand->word, 0);
    if (id)
        expr->numeric = numeric_of(type_of(printer->ir, id));
    if (!id && !operand->constant && number_parse(operand->word, NUMBER_WORD, &number) == NUMBER_OK)
        expr = expr_count(printer->arena, number);
    return (GivenOperand){id, expr};
}

Expr *view_simplified(Viewer *viewer, InstRef inst, const Simplified *form) {
    const Ir *ir = viewer->printer.ir;
    Code code = form->opcode;
    uint32_t first = 0;
    SetRef set =
        code == SpvOpExtInst && form->count >= 2 ? ir_import(ir, form->operands[0].id).set : 0;
    const GrammarEntry *entry =
        set ? grammar_by_name(&grammar.sets[set].instructions, form->operands[1].word) : NULL;
    if (entry && (set == grammar.glsl || set == grammar.opencl)) {
        code = set == grammar.glsl ? CODE_GLSL(entry->value) : CODE_OPENCL(entry->value);
        first = 2;
    }
    start(viewer, inst, VIEW_BRIEF);
    GivenOperand *operands = ARENA_NEW(viewer->printer.arena, GivenOperand, form->count);
    for (uint32_t i = first; i < form->count; i++)
        operands[i - first] = given_operand(viewer, &form->operands[i]);
    return printer_replacement(&viewer->printer, inst, code, operands, form->count - first);
}

/* The least subtree whose id would make the text fit, or else the largest; null if none is left. */
static Expr *subtree_to_hide(Viewer *viewer, const Expr *root, size_t excess, bool hides_paths) {
    Expr *best = NULL;
    size_t best_gain = 0;
    ARRAY_EACH (span, viewer->spans) {
        ExprKind kind = span->expr->kind;
        bool is_path = kind == EXPR_MEMBER || kind == EXPR_INDEX ||
                       (kind == EXPR_SWIZZLE && span->expr->args[0]->kind != EXPR_CALL);
        size_t length = span->span.end - span->span.start;
        size_t id = span->expr->result ? id_text(viewer, span->expr->result).length : length;
        bool is_all =
            span->expr == root || (expr_is(root, OPERATOR_ASSIGN) && span->expr == root->args[1]);
        if (is_all || id >= length || is_path != hides_paths)
            continue;
        size_t gain = length - id;
        if (best_gain < excess ? gain > best_gain : gain >= excess && gain < best_gain) {
            best = span->expr;
            best_gain = gain;
        }
    }
    return best;
}

void view_fit(Viewer *viewer, Expr *expr, size_t width, Builder *text) {
    for (size_t start = text->length;; builder_truncate(text, start)) {
        viewer->spans.count = 0;
        expr_write(text, expr, &viewer->spans);
        size_t length = text->length;
        if (length <= width)
            return;
        /* What is computed gets a hint of its own, so it goes before what is only read. */
        Expr *hidden = subtree_to_hide(viewer, expr, length - width, false);
        hidden = hidden ? hidden : subtree_to_hide(viewer, expr, length - width, true);
        if (!hidden)
            return;
        *hidden = (Expr){.kind = EXPR_WORD,
                         .numeric = hidden->numeric,
                         .size = 1,
                         .id = hidden->result,
                         .text = id_text(viewer, hidden->result)};
    }
}
