#include "analysis/ide/explain.h"

#include "analysis/base/ascii.h"
#include "analysis/ide/hint.h"
#include "analysis/ide/lens.h"
#include "analysis/ide/markup.h"
#include "analysis/syntax/lexer.h"

enum { MOST_NAME = 60, MOST_LOOKED_BACK = 16 };

/* A comment can only go where a line ends outside every string. */
typedef struct LineEnd {
    uint32_t offset;
    uint32_t comment;  /* where the line's own comment starts, or `offset` */
    bool follows_more; /* other words lie between the instruction and it */
} LineEnd;

typedef struct Explainer {
    Reader reader;
    Arena *arena;
    Str source;
    Hints hints;
    Lenses lenses;
    LineEnd end;
    Builder notes; /* that wait for `end` */
    ARRAY(TextEdit) edits;
} Explainer;

static LineEnd line_end_after(Str source, uint32_t at) {
    bool follows_more = false;
    while (at < source.length && !ascii_is_line_end(source.data[at])) {
        if (source.data[at] == ';')
            return (LineEnd){lexer_comment_end(source, at), at, follows_more};
        if (ascii_is_blank(source.data[at])) {
            at++;
        } else {
            uint32_t end = lexer_next(source, at).span.end;
            at = end > at ? end : at + 1;
            follows_more = true;
        }
    }
    return (LineEnd){at, at, follows_more};
}

static void flush(Explainer *explainer) {
    LineEnd end = explainer->end;
    /* A name from the file must not turn the comment into a pin. */
    if (explainer->notes.length && parser_pin(builder_view(&explainer->notes)).data)
        explainer->notes.data[1] = ';';
    Str source = explainer->source, notes = builder_view(&explainer->notes);
    bool is_there = end.offset - end.comment + strlen("  ") >= notes.length &&
                    end.offset >= notes.length &&
                    str_equal(str_slice(source, end.offset - notes.length, end.offset), notes);
    if (notes.length && !is_there) {
        TextEdit edit = {{end.offset, end.offset}, {0}};
        Str rest = str_slice(source, end.offset, source.length);
        /* A lone CR ends a line but not a comment. */
        if (str_starts_with(rest, STR("\r")) && !str_starts_with(rest, STR("\r\n"))) {
            builder_text(&explainer->notes, "\r\n");
            edit.span.end++;
        }
        edit.text = str_copy(explainer->arena, builder_view(&explainer->notes));
        array_push(&explainer->edits, edit);
    }
    builder_truncate(&explainer->notes, 0);
}

static void start_note(Explainer *explainer) {
    builder_text(&explainer->notes, explainer->notes.length ? "; " : "  ; ");
}

/* On a line with several instructions, a note says whose it is. */
static void start_note_on(Explainer *explainer, InstRef inst, bool shares_line) {
    const Ir *ir = explainer->reader.ir;
    start_note(explainer);
    if (shares_line && ir_inst(ir, inst)->result) {
        markup_line(&explainer->notes, ir_id_name(ir, ir_inst(ir, inst)->result), MOST_NAME);
        builder_char(&explainer->notes, ' ');
    }
}

/* Away from its operand, the result type on every line of a function would drown the rest. */
static bool is_worth_a_note(const Explainer *explainer, const Hint *hint) {
    const Ir *ir = explainer->reader.ir;
    const Operand *operand = hint->operand;
    for (ptrdiff_t back = 1; back <= hint - explainer->hints.items && back <= MOST_LOOKED_BACK;
         back++)
        if (hint[-back].operand->value == operand->value &&
            str_equal(hint[-back].label, hint->label))
            return false;
    return grammar.kinds[operand->kind].category != KIND_RESULT_TYPE ||
           !ir_inst(ir, operand->inst)->function;
}

static void add_hints(Explainer *explainer, InstRef inst, bool shares_line) {
    const Ir *ir = explainer->reader.ir;
    Builder *notes = &explainer->notes;
    bool has_path = false;
    ARRAY_EACH (hint, explainer->hints) {
        if (hint->operand)
            continue;
        if (has_path && str_starts_with(hint->label, STR("=")))
            builder_char(notes, ' ');
        else
            start_note_on(explainer, inst, shares_line);
        builder_add(notes, hint->label);
        has_path = hint->kind == HINT_PATH;
    }
    const Operand *last = NULL;
    ARRAY_EACH (hint, explainer->hints) {
        if (!hint->operand || !is_worth_a_note(explainer, hint))
            continue;
        if (last)
            builder_text(notes, ", ");
        else
            start_note(explainer);
        last = hint->operand;
        markup_line(notes, text_view(ir->text, ir_operand_span(ir, last)), MOST_NAME);
        builder_text(notes, ": ");
        builder_add(notes, hint->label);
    }
}

static void explain_inst(Explainer *explainer, InstRef inst) {
    Reader *reader = &explainer->reader;
    explainer->hints.count = explainer->lenses.count = 0;
    hints_of(reader, inst, &HINT_DEFAULTS, &explainer->hints);
    lenses_of(reader, inst, &(LensOptions){.redundant = true, .loops = true, .source_lines = true},
              &explainer->lenses);
    if (!explainer->hints.count && !explainer->lenses.count)
        return;
    const Ir *ir = reader->ir;
    uint32_t end = ir_span(ir, inst).end;
    bool shares_line = true;
    if (end > explainer->end.offset) {
        flush(explainer);
        explainer->end = line_end_after(explainer->source, end);
        InstRef previous = ir_previous(ir, inst);
        shares_line = explainer->end.follows_more ||
                      (previous && !memchr(explainer->source.data + ir_span(ir, previous).end, '\n',
                                           end - ir_span(ir, previous).end));
    }
    ARRAY_EACH (lens, explainer->lenses) {
        start_note_on(explainer, inst, shares_line);
        builder_add(&explainer->notes, lens_resolve(reader, *lens).title);
    }
    add_hints(explainer, inst, shares_line);
}

TextEdits explain_edits(Arena *arena, Module *module) {
    const Ir *ir = module_ir(module);
    Str source = text_view(ir->text, (Span){0, text_length(ir->text)});
    Explainer explainer = {.reader = reader_open(module), .arena = arena, .source = source};
    for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst)) {
        explain_inst(&explainer, inst);
        if (ir_inst(ir, inst)->opcode == SpvOpFunctionEnd && ir_inst(ir, inst)->function) {
            facts_release(module, ir_inst(ir, inst)->function);
            arena_free(&explainer.reader.arena);
        }
    }
    flush(&explainer);
    TextEdits edits = {ARENA_ITEMS(arena, explainer.edits), explainer.edits.count};
    array_free(&explainer.edits);
    array_free(&explainer.lenses);
    array_free(&explainer.hints);
    builder_free(&explainer.notes);
    reader_close(&explainer.reader);
    return edits;
}
