#include "analysis/ide/hints/note.h"

#include "analysis/ir/names.h"
#include "analysis/ir/opcode.h"

enum { MAX_CLIMB = 64, MAX_LABEL_USES = 256 };

typedef struct FittedNote {
    InstRef inst;
    uint32_t width;
    const Expr *tree;
    Hint hint;
} FittedNote;

/* From the draft, and the viewer's spans in it. */
static Hint keep_note(Reader *reader, uint32_t width) {
    Builder *text = &reader->draft;
    const ExprSpans *spans = &reader_viewer(reader)->spans;
    size_t kept = text->length;
    if (kept > width) {
        for (kept = width - 1; (text->data[kept] & 0xC0) == 0x80;)
            kept--;
        builder_truncate(text, kept);
        builder_text(text, "…");
    }
    HintLink *links = ARENA_NEW(&reader->arena, HintLink, spans->count);
    uint32_t count = 0;
    ARRAY_EACH (span, *spans) {
        const Expr *expr = span->expr;
        HintLink link = {{span->span.start, span->span.start + (uint32_t)expr->text.length},
                         expr->id};
        if (!ir_definition(reader->ir, link.id) || link.span.end > kept)
            continue;
        /* A call comes after its arguments. */
        uint32_t at = count++;
        for (; at && links[at - 1].span.start > link.span.start; at--)
            links[at] = links[at - 1];
        links[at] = link;
    }
    return (Hint){
        .kind = HINT_EXPRESSION, .label = reader_keep(reader), .links = links, .link_count = count};
}

Hint note_of_tree(Reader *reader, Expr *tree, uint32_t width) {
    ExprSpans *spans = &reader_viewer(reader)->spans;
    spans->count = 0;
    expr_write(&reader->draft, tree, spans);
    return keep_note(reader, width);
}

static const FittedNote *fitted_note(Reader *reader, InstRef inst, uint32_t width) {
    const FittedNote **recent =
        &reader->recent_notes[ir_index(reader->ir, inst) % READER_RECENT_NOTES];
    if (*recent && (*recent)->inst == inst && (*recent)->width == width)
        return *recent;
    Viewer *viewer = reader_viewer(reader);
    Expr *tree = view_instruction(viewer, inst, VIEW_BRIEF);
    builder_text(&reader->draft, view_keyword(ir_inst(reader->ir, inst)->opcode));
    view_fit(viewer, tree, width, &reader->draft);
    FittedNote note = {inst, width, tree, keep_note(reader, width)};
    return *recent = arena_copy(&reader->arena, &note, 1, sizeof note);
}

/* Paths */

static bool is_step(const Expr *expr) {
    return expr->kind == EXPR_MEMBER || expr->kind == EXPR_SWIZZLE || expr->kind == EXPR_INDEX;
}

/* Whether it only picks from an id, as "%102.xyz" does: the instruction's own words say as much. */
static bool says_nothing(const Expr *expr) {
    for (; is_step(expr); expr = expr->args[0])
        if ((expr->kind == EXPR_MEMBER && expr->text.data[0] != '_') ||
            (expr->kind == EXPR_INDEX && expr->args[1]->kind != EXPR_NUMBER &&
             !view_is_id(expr->args[1])))
            return false;
    return view_is_id(expr) || (expr->kind == EXPR_WORD && !expr->id);
}

static bool is_chain(const Ir *ir, InstRef inst) {
    return type_is(type_declared(ir, ir_inst(ir, inst)->type), TYPE_POINTER) &&
           ir_inst(ir, inst)->opcode != SpvOpCopyObject && printer_is_path(ir, inst);
}

static bool picks_part(uint32_t opcode) {
    return opcode == SpvOpCompositeExtract || opcode == SpvOpVectorShuffle ||
           opcode == SpvOpVectorExtractDynamic;
}

/* Whether it is a path from a name, or from a variable. */
static bool is_path(const Ir *ir, const Expr *tree, bool is_place) {
    const Expr *root = tree;
    while (is_step(root) || expr_is(root, OPERATOR_DEREFERENCE))
        root = root->args[0];
    if (is_place)
        return root != tree || tree->kind == EXPR_WORD;
    bool is_variable = opcode_is(ir_inst(ir, ir_definition(ir, root->id))->opcode, FAMILY_VARIABLE);
    return root->kind == EXPR_WORD && root->id && (is_variable || !says_nothing(tree));
}

Hint note_path(Reader *reader, InstRef inst, uint32_t width) {
    const Ir *ir = reader->ir;
    bool is_place = is_chain(ir, inst);
    if (!(is_place || picks_part(ir_inst(ir, inst)->opcode)) || !view_has_expression(ir, inst))
        return (Hint){0};
    const FittedNote *note = fitted_note(reader, inst, width);
    Hint hint = is_path(ir, note->tree, is_place) ? note->hint : (Hint){0};
    hint.kind = HINT_PATH;
    return hint;
}

/* Which values have a note */

static bool acts(const Ir *ir, InstRef inst) {
    const GrammarEntry *opcode = grammar_opcode(ir_inst(ir, inst)->opcode);
    return ir_flags(ir, inst) & OP_EFFECTS ||
           (opcode && !strcmp(opcode->group, "Image") && !printer_is_path(ir, inst));
}

/* The one instruction whose note may write it out; 0 if its own note depends on no other. */
static InstRef host_of(Reader *reader, InstRef inst) {
    const Ir *ir = reader->ir;
    const Inst *at = ir_inst(ir, inst);
    if (!at->result || at->opcode == SpvOpPhi || acts(ir, inst) || is_chain(ir, inst))
        return 0;
    InstRef user = view_sole_user(reader_viewer(reader), inst);
    return user && !names_in_source(&reader->arena, ir, at->result).length ? user : 0;
}

static bool has_id(const Expr *expr, IdRef id) {
    for (uint32_t i = 0; i < expr->count; i++)
        if (has_id(expr->args[i], id))
            return true;
    return expr->id == id && view_is_id(expr);
}

static bool note_mentions(Reader *reader, InstRef root, IdRef id, uint32_t width) {
    const Ir *ir = reader->ir;
    const Inst *inst = ir_inst(ir, root);
    /* These have no note that would write their operands out. */
    if (!view_has_expression(ir, root) ||
        (inst->result && (inst->opcode == SpvOpLoad || printer_is_path(ir, root)) &&
         !is_chain(ir, root)))
        return true;
    return has_id(fitted_note(reader, root, width)->tree, id);
}

static RecentRoot *recent_root(Reader *reader, InstRef inst) {
    return &reader->recent_roots[ir_index(reader->ir, inst) % READER_RECENT_NOTES];
}

/* A value that is used once is written out in the note of its user, as far as that has room. So
 * this climbs to a note that is sure to be there, and comes down again to see where each one stops.
 */
static bool is_left_as_id(Reader *reader, InstRef inst, uint32_t width) {
    InstRef chain[MAX_CLIMB];
    uint32_t count = 0;
    RecentRoot top;
    for (InstRef at = inst;;) {
        top = *recent_root(reader, at);
        if (top.inst == at && top.width == width)
            break;
        top = (RecentRoot){.inst = at, .root = at, .width = width};
        at = host_of(reader, at);
        if (!at)
            break;
        chain[count++] = top.inst;
        if (count == MAX_CLIMB)
            return true;
    }
    if (top.depth + count >= MAX_CLIMB)
        return true;
    while (count--) {
        top.inst = chain[count];
        top.depth++;
        if (note_mentions(reader, top.root, ir_inst(reader->ir, top.inst)->result, width))
            top.root = top.inst;
        *recent_root(reader, top.inst) = top;
    }
    return top.root == inst;
}

/* Whether the store, branch or return just below writes it out. */
static bool is_shown_below(Reader *reader, InstRef inst) {
    const Ir *ir = reader->ir;
    IdRef id = ir_inst(ir, inst)->result;
    InstRef next = ir_next(ir, inst);
    next = opcode_is(ir_inst(ir, next)->opcode, FAMILY_MERGE) ? ir_next(ir, next) : next;
    uint32_t opcode = ir_inst(ir, next)->opcode;
    bool shows =
        opcode == SpvOpStore
            ? ir_arg_id(ir, next, 1) == id &&
                  !access_temporary(&reader_viewer(reader)->accesses, ir_arg_id(ir, next, 0)).store
            : *view_keyword(opcode) && ir_arg_id(ir, next, 0) == id;
    return shows && !ir_id(ir, id)->annotations && !(ir_inst(ir, next)->flags & INST_OPAQUE);
}

static bool value_has_note(Reader *reader, InstRef inst, uint32_t width) {
    const Ir *ir = reader->ir;
    const Inst *at = ir_inst(ir, inst);
    if (at->opcode == SpvOpPhi)
        return true;
    if (at->opcode == SpvOpUndef || is_chain(ir, inst) ||
        (at->opcode == SpvOpLoad &&
         !access_temporary(&reader_viewer(reader)->accesses, ir_arg_id(ir, inst, 0)).store))
        return false;
    return host_of(reader, inst) ? is_left_as_id(reader, inst, width)
                                 : !is_shown_below(reader, inst);
}

/* Control flow */

static int by_place(const void *left, const void *right) {
    const Operand *a = *(const Operand *const *)left, *b = *(const Operand *const *)right;
    return (a > b) - (a < b);
}

static void write_cases(Reader *reader, InstRef branch, IdRef label, uint32_t width) {
    const Ir *ir = reader->ir;
    const Operand *targets[MAX_LABEL_USES];
    uint32_t count = 0;
    IR_EACH_USE (use, ir, label)
        if (use->inst == branch && ir_arg_index(ir, use) > 1)
            targets[count++] = use;
    qsort((void *)targets, count, sizeof(const Operand *), by_place);
    const Type *type = type_of(ir, ir_arg_id(ir, branch, 0));
    Builder *text = &reader->draft;
    for (uint32_t i = 0; i < count; i++) {
        size_t length = text->length;
        builder_text(text, i ? ", " : "case ");
        number_write(text, type_is(type, TYPE_INT) ? type->format : NUMBER_WORD,
                     ir_arg_literal(ir, branch, (uint32_t)ir_arg_index(ir, targets[i]) - 1));
        if (i && text->length + strlen(", …, default") > width) {
            builder_truncate(text, length);
            builder_text(text, ", …");
            break;
        }
    }
    if (ir_arg_id(ir, branch, 1) == label)
        builder_text(text, count ? ", default" : "default");
}

/* The first branch in the text that starts a selection with this label as one of its arms. */
static InstRef selection_of(const Ir *ir, IdRef label) {
    InstRef first = 0;
    IR_EACH_USE (use, ir, ir_id(ir, label)->use_count <= MAX_LABEL_USES ? label : 0) {
        const Inst *user = ir_inst(ir, use->inst);
        InstRef merge = ir_previous(ir, use->inst);
        bool has_merge = ir_inst(ir, merge)->opcode == SpvOpSelectionMerge;
        bool selects =
            user->opcode == SpvOpSwitch || (user->opcode == SpvOpBranchConditional && has_merge);
        if (selects && !(user->flags & INST_OPAQUE) &&
            !(has_merge && ir_arg_id(ir, merge, 0) == label))
            first = ir_earlier(ir, first, use->inst);
    }
    return first;
}

static void write_label(Reader *reader, InstRef inst, uint32_t width) {
    const Ir *ir = reader->ir;
    IdRef label = ir_inst(ir, inst)->result;
    InstRef branch = selection_of(ir, label);
    if (ir_inst(ir, branch)->opcode == SpvOpSwitch)
        write_cases(reader, branch, label, width);
    else if (branch && ir_arg_id(ir, branch, 1) != label)
        builder_text(&reader->draft, "else");
    else if (branch && ir_next(ir, branch) != inst && ir_arg_id(ir, branch, 2) != label)
        builder_text(&reader->draft, "then");
}

/* A jump to the block just below needs no word. */
static void write_jump(Reader *reader, InstRef inst) {
    const Ir *ir = reader->ir;
    IdRef label = ir_arg_id(ir, inst, 0);
    if (ir_inst(ir, ir_next(ir, inst))->result == label || !ir_definition(ir, label) ||
        ir_id(ir, label)->use_count > MAX_LABEL_USES)
        return;
    bool breaks = false, continues = false;
    IR_EACH_USE (use, ir, label) {
        uint32_t opcode = ir_inst(ir, use->inst)->opcode;
        if (!opcode_is(opcode, FAMILY_MERGE) || !ir_is_before(ir, use->inst, inst) ||
            ir_inst(ir, use->inst)->block == ir_definition(ir, label))
            continue;
        continues |= ir_arg_index(ir, use) == 1;
        breaks |=
            opcode == SpvOpLoopMerge || ir_inst(ir, ir_next(ir, use->inst))->opcode == SpvOpSwitch;
    }
    builder_text(&reader->draft, continues ? "continue" : breaks ? "break" : "");
}

Hint note_expression(Reader *reader, InstRef inst, uint32_t width, bool is_explained) {
    const Ir *ir = reader->ir;
    const Inst *at = ir_inst(ir, inst);
    if (!at->block || at->flags & INST_OPAQUE || ir_is_global(ir, inst))
        return (Hint){0};
    if (at->opcode == SpvOpLabel || at->opcode == SpvOpBranch) {
        if (at->opcode == SpvOpLabel)
            write_label(reader, inst, width);
        else
            write_jump(reader, inst);
        return (Hint){.kind = HINT_EXPRESSION, .label = reader_keep(reader)};
    }
    if (!view_has_expression(ir, inst))
        return (Hint){0};
    bool has_note = *view_keyword(at->opcode) || acts(ir, inst);
    if (at->opcode == SpvOpStore)
        has_note =
            !access_temporary(&reader_viewer(reader)->accesses, ir_arg_id(ir, inst, 0)).store;
    if (!has_note && (is_explained || !at->result || !value_has_note(reader, inst, width)))
        return (Hint){0};
    const FittedNote *note = fitted_note(reader, inst, width);
    /* A barrier that GLSL lacks would only repeat the hints of its operands. */
    bool is_noise = has_note ? (ir_flags(ir, inst) & (OP_BARRIER | OP_UNKNOWN)) == OP_BARRIER &&
                                   note->tree->count
                             : says_nothing(note->tree);
    return is_noise ? (Hint){0} : note->hint;
}
