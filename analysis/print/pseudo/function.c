/* Runs the passes on one function, and writes its text. */
#include "analysis/ir/opcode.h"
#include "analysis/print/pseudo/state.h"

enum { INDENT = 4, MAX_INDENTS = 32 };

typedef struct Typist {
    Pseudocoder *coder;
    Builder *out;
    ARRAY(Local *) in_scope;
    unsigned depth;
    size_t line_start;
} Typist;

static void write_list(Typist *typist, const Statements *list);

static size_t indent_of(unsigned depth) {
    return (size_t)INDENT * (depth < MAX_INDENTS ? depth : MAX_INDENTS);
}

static void start_line(Typist *typist, InstRef inst) {
    static const char spaces[] = "                ";
    pseudo_mark(typist->coder, inst);
    typist->line_start = typist->out->length;
    for (size_t left = indent_of(typist->depth), count; left; left -= count) {
        count = left < strlen(spaces) ? left : strlen(spaces);
        builder_add(typist->out, (Str){spaces, count});
    }
}

static void bind_name(void *data, Expr *word) {
    (void)data;
    word->text = word->local->name.length ? word->local->name : word->local->stem;
}

static void write_expr(Typist *typist, Expr *expr) {
    size_t start = typist->out->length;
    locals_visit(expr, bind_name, NULL);
    expr_write(typist->out, expr, NULL);
    if (typist->out->length - typist->line_start > EXPR_WIDTH) {
        builder_truncate(typist->out, start);
        expr_write_wrapped(typist->out, expr, indent_of(typist->depth) + INDENT);
    }
}

/* Declarations */

static void write_declaration(Typist *typist, Local *local) {
    Pseudocoder *coder = typist->coder;
    local->name = naming_take(coder, &coder->arena, local->stem);
    array_push(&typist->in_scope, local);
    InstRef inst = ir_definition(coder->ir, local->id);
    if (local->is_variable || local->is_parameter || ir_inst(coder->ir, inst)->opcode == SpvOpPhi)
        pseudo_mark(coder, inst);
    qualifiers_write_of(coder, typist->out, local->id);
    if (local->is_parameter && printer_is_reference(&coder->printer, inst) &&
        !slot_of(coder, inst)->is_by_value)
        builder_text(typist->out, "inout ");
    if (local->type || local->id)
        printer_declare(typist->out, &coder->printer, local->type, local->name);
    else
        builder_format(typist->out, "bool %.*s", STR_ARG(local->name));
}

static void close_scope(Typist *typist, uint32_t count) {
    while (typist->in_scope.count > count)
        naming_release(typist->coder, typist->in_scope.items[--typist->in_scope.count]);
}

static void write_declared(Typist *typist, const Statement *at) {
    for (Local *local = at->declared; local; local = local->next) {
        start_line(typist, 0);
        write_declaration(typist, local);
        builder_text(typist->out, ";\n");
    }
}

/* Statements */

/* Without its ';'. */
static void write_simple(Typist *typist, const Statement *at) {
    Builder *out = typist->out;
    pseudo_mark(typist->coder, at->inst);
    if (at->declares) {
        write_declaration(typist, at->declares);
        builder_text(out, " = ");
    } else if (at->kind == STATEMENT_BREAK || at->kind == STATEMENT_CONTINUE) {
        builder_text(out, at->kind == STATEMENT_BREAK ? "break" : "continue");
    } else if (at->kind == STATEMENT_GOTO) {
        builder_format(out, "goto %.*s", STR_ARG(typist->coder->labels[at->block]->name));
    } else if (at->word.length) {
        builder_add(out, at->word);
        builder_text(out, at->expr ? " " : "");
    }
    if (at->expr)
        write_expr(typist, at->declares ? at->expr->args[1] : at->expr);
}

/* From " {" to "}". */
static void write_block(Typist *typist, const Statements *list) {
    uint32_t outer = typist->in_scope.count;
    builder_text(typist->out, " {\n");
    typist->depth++;
    write_list(typist, list);
    typist->depth--;
    close_scope(typist, outer);
    start_line(typist, 0);
    builder_char(typist->out, '}');
}

static void write_head(Typist *typist, const char *keyword, const Statement *at) {
    pseudo_mark(typist->coder, at->inst);
    builder_text(typist->out, keyword);
    builder_text(typist->out, " (");
    write_expr(typist, at->expr);
    builder_char(typist->out, ')');
}

static void write_if(Typist *typist, const Statement *at) {
    write_head(typist, "if", at);
    const Statement *first = at->body.first;
    if (!at->other.first && first && !first->next && first->kind >= STATEMENT_BREAK &&
        !first->expr) {
        builder_char(typist->out, ' ');
        write_simple(typist, first);
        builder_char(typist->out, ';');
        return;
    }
    write_block(typist, &at->body);
    for (const Statement *next; (next = at->other.first); at = next) {
        if (next->kind != STATEMENT_IF || next->next || next->declared) {
            builder_text(typist->out, " else");
            write_block(typist, &at->other);
            break;
        }
        write_head(typist, " else if", next);
        write_block(typist, &next->body);
    }
}

/* Whether the statement goes into the head of the for that follows it. */
static bool starts_loop(const Statement *at) {
    const Statement *loop = at->next;
    return loop && loop->start == at && loop->kind == STATEMENT_LOOP &&
           (!at->declares || at->declares->last == loop);
}

static void write_loop(Typist *typist, const Statement *loop) {
    Builder *out = typist->out;
    uint32_t outer = typist->in_scope.count;
    builder_text(out, loop->other.first ? "for (" : "while (");
    if (loop->previous && starts_loop(loop->previous))
        write_simple(typist, loop->previous);
    builder_text(out, loop->other.first ? (loop->expr ? "; " : ";") : loop->expr ? "" : "true");
    if (loop->expr)
        write_expr(typist, loop->expr);
    for (const Statement *step = loop->other.first; step; step = step->next) {
        builder_text(out, step->previous ? ", " : "; ");
        write_simple(typist, step);
    }
    builder_char(out, ')');
    write_block(typist, &loop->body);
    close_scope(typist, outer);
}

/* The cases of a switch share one scope. */
static void write_case(Typist *typist, const Statement *at) {
    typist->depth--;
    start_line(typist, at->inst);
    builder_add(typist->out, at->word);
    builder_char(typist->out, '\n');
    typist->depth++;
    write_list(typist, &at->body);
}

static void write_statement(Typist *typist, const Statement *at) {
    Builder *out = typist->out;
    start_line(typist, at->inst);
    switch (at->kind) {
    case STATEMENT_IF:
        write_if(typist, at);
        break;
    case STATEMENT_LOOP:
        write_loop(typist, at);
        break;
    case STATEMENT_REPEAT:
        builder_text(out, "do");
        write_block(typist, &at->body);
        write_head(typist, " while", at);
        builder_char(out, ';');
        break;
    case STATEMENT_SWITCH:
        write_head(typist, "switch", at);
        write_block(typist, &at->body);
        break;
    case STATEMENT_ONCE:
        /* A do would catch the continue. */
        builder_text(out, at->continues ? "switch (0) { default:" : "do");
        write_block(typist, &at->body);
        builder_text(out, at->continues ? " }" : " while (false);");
        break;
    case STATEMENT_LABEL:
        builder_truncate(out, typist->line_start);
        builder_format(out, "%.*s:", STR_ARG(typist->coder->labels[at->block]->name));
        break;
    default:
        write_simple(typist, at);
        builder_char(out, ';');
    }
    builder_char(out, '\n');
}

static void write_list(Typist *typist, const Statements *list) {
    for (const Statement *at = list->first; at; at = at->next) {
        write_declared(typist, at);
        if (at->kind == STATEMENT_CASE)
            write_case(typist, at);
        else if (!starts_loop(at))
            write_statement(typist, at);
    }
}

/* Functions */

static void write_signature(Typist *typist) {
    Pseudocoder *coder = typist->coder;
    const Inst *function = ir_inst(coder->ir, coder->function);
    builder_text(typist->out, typist->out->length ? "\n" : "");
    start_line(typist, coder->function);
    qualifiers_write_of(coder, typist->out, function->result);
    Str type = printer_type(&coder->printer, function->type);
    Str name = function->result ? printer_name(&coder->printer, function->result) : STR("?");
    builder_format(typist->out, "%.*s %.*s(", STR_ARG(type), STR_ARG(name));
    ARRAY_EACH (inst, coder->insts) {
        if (ir_inst(coder->ir, *inst)->opcode != SpvOpFunctionParameter ||
            !slot_of(coder, *inst)->local)
            continue;
        builder_text(typist->out, typist->in_scope.count ? ", " : "");
        write_declaration(typist, slot_of(coder, *inst)->local);
    }
    builder_char(typist->out, ')');
}

/* An instruction that has no statement of its own shows where it is written out, or else where the
 * next one of its block does. */
static void mark_the_rest(Pseudocoder *coder) {
    enum { MAX_HOPS = 64 };
    const Ir *ir = coder->ir;
    uint32_t *lines = coder->result.lines.items, below = 0;
    for (uint32_t i = coder->insts.count; i--;) {
        InstRef inst = coder->insts.items[i], shown = inst;
        for (unsigned hops = 0; shown && !lines[ir_index(ir, shown)] && hops < MAX_HOPS; hops++) {
            const Slot *slot = slot_of(coder, shown);
            shown = slot->is_inlined ? slot->host : slot->absorbed_by;
        }
        OpcodeFlags flags = ir_info(ir, inst)->flags;
        uint32_t line = shown ? lines[ir_index(ir, shown)] : 0;
        below = flags & OP_TERMINATOR || line ? line : below;
        if (line || (flags & OP_STRUCTURAL && ir_inst(ir, inst)->block))
            lines[ir_index(ir, inst)] = below;
    }
}

void function_write(Pseudocoder *coder, InstRef function) {
    const Ir *ir = coder->ir;
    coder->function = function;
    coder->cfg = cfg_build(&coder->arena, ir, function);
    coder->locals.count = 0;
    callees_find_modes(coder, function);
    schedule_function(coder);
    statements_make(coder);
    Statements body = structure_function(coder);
    coalesce_function(coder, &body);
    tidy_function(coder, &body);
    scopes_place(coder, &body);
    Typist typist = {.coder = coder, .out = &coder->result.text};
    write_signature(&typist);
    for (BlockRef block = 1; block <= coder->cfg->block_count; block++) {
        Local *label = coder->labels[block];
        if (label) {
            label->name = naming_take(coder, &coder->arena, label->stem);
            array_push(&typist.in_scope, label);
        }
    }
    if (coder->cfg->block_count || body.first)
        write_block(&typist, &body);
    else
        builder_char(typist.out, ';');
    pseudo_mark(coder, ir_last_of(ir, function));
    builder_char(typist.out, '\n');
    mark_the_rest(coder);
    close_scope(&typist, 0);
    array_free(&typist.in_scope);
    map_free(&coder->edges);
    arena_free(&coder->arena);
}
