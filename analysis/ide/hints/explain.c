#include "analysis/ide/hints/explain.h"

#include "analysis/base/ascii.h"
#include "analysis/flow/uniformity/uniformity.h"
#include "analysis/ide/hints/hint.h"
#include "analysis/ide/hints/lens.h"
#include "analysis/ide/markup.h"
#include "analysis/syntax/lexer.h"

enum { MAX_NAME = 60, MAX_LOOKED_BACK = 16, CONTEXT = 10, BATCH_BYTES = 256 << 10 };
enum { SWEPT_AHEAD = 1024 };

/* A comment can only go where a line ends outside every string. */
typedef struct LineEnd {
    uint32_t offset;
    uint32_t comment;  /* where the line's own comment starts, or `offset` */
    bool follows_more; /* other words lie between the instruction and it */
} LineEnd;

typedef struct Explainer {
    Reader reader;
    ExplainOptions options;
    Str source;
    Hints hints;
    Lenses lenses;
    LineEnd end;
    Builder notes;  /* that wait for `end` */
    InstRef marked; /* gets its index as a note */
    void (*emit)(void *data, TextEdit edit);
    void *data;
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
        Str rest = str_slice(source, end.offset, source.length);
        /* A lone CR ends a line but not a comment. */
        if (str_starts_with(rest, STR("\r")) && !str_starts_with(rest, STR("\r\n")))
            builder_text(&explainer->notes, "\r\n");
        Span span = {end.offset, end.offset + (explainer->notes.length > notes.length)};
        explainer->emit(explainer->data, (TextEdit){span, builder_view(&explainer->notes)});
    }
    builder_truncate(&explainer->notes, 0);
}

/* Keeps the memory that a big file takes small enough to stay in the cache. */
static void release(Explainer *explainer, InstRef done) {
    const Inst *inst = ir_inst(explainer->reader.ir, done);
    if (inst->opcode == SpvOpFunctionEnd && inst->function)
        facts_release(explainer->reader.module, inst->function);
    if (explainer->reader.arena.used >= BATCH_BYTES)
        reader_release(&explainer->reader);
}

static void start_note(Explainer *explainer) {
    builder_text(&explainer->notes, explainer->notes.length ? "; " : "  ; ");
}

/* On a line with several instructions, a note says whose it is. */
static void start_note_on(Explainer *explainer, InstRef inst, bool shares_line) {
    const Ir *ir = explainer->reader.ir;
    start_note(explainer);
    if (shares_line && ir_inst(ir, inst)->result) {
        markup_line(&explainer->notes, ir_id_name(ir, ir_inst(ir, inst)->result), MAX_NAME);
        builder_char(&explainer->notes, ' ');
    }
}

/* Away from its operand, the result type on every line of a function would drown the rest. */
static bool is_worth_a_note(const Explainer *explainer, const Hint *hint) {
    const Ir *ir = explainer->reader.ir;
    const Operand *operand = hint->operand;
    for (ptrdiff_t back = 1; back <= hint - explainer->hints.items && back <= MAX_LOOKED_BACK;
         back++)
        if (hint[-back].operand->value == operand->value &&
            str_equal(hint[-back].label, hint->label))
            return false;
    return grammar.kinds[operand->kind].category != KIND_RESULT_TYPE ||
           !ir_inst(ir, operand->inst)->function;
}

static bool is_word_byte(char byte) {
    return ascii_is_letter(byte) || ascii_is_digit(byte) || byte == '_' || byte == '%';
}

/* What an expression already says of an operand is not said again. */
static bool has_word(Str text, Str word) {
    /* A vector constant is spelled another way there. */
    if (text.length && str_starts_with(word, STR("(")))
        return true;
    for (size_t at = 0, end = word.length; end <= text.length; at++, end++)
        if (str_equal(str_slice(text, at, end), word) && !(at && is_word_byte(text.data[at - 1])) &&
            !(end < text.length && ascii_is_digit(text.data[end])))
            return true;
    return false;
}

static void add_hints(Explainer *explainer, InstRef inst, bool shares_line) {
    const Ir *ir = explainer->reader.ir;
    Builder *notes = &explainer->notes;
    bool has_path = false;
    Str said = STR("");
    ARRAY_EACH (hint, explainer->hints) {
        if (hint->operand)
            continue;
        if (has_path && str_starts_with(hint->label, STR("=")))
            builder_char(notes, ' ');
        else
            start_note_on(explainer, inst, shares_line);
        builder_add(notes, hint->label);
        has_path = hint->kind == HINT_PATH || hint->kind == HINT_EXPRESSION;
        said = hint->kind == HINT_EXPRESSION ? hint->label : said;
    }
    const Operand *last = NULL;
    ARRAY_EACH (hint, explainer->hints) {
        if (!hint->operand || !is_worth_a_note(explainer, hint) || has_word(said, hint->label))
            continue;
        if (last)
            builder_text(notes, ", ");
        else
            start_note(explainer);
        last = hint->operand;
        markup_line(notes, text_view(ir->text, ir_operand_span(ir, last)), MAX_NAME);
        builder_text(notes, ": ");
        builder_add(notes, hint->label);
    }
}

static void explain_inst(Explainer *explainer, InstRef inst) {
    Reader *reader = &explainer->reader;
    explainer->hints.count = explainer->lenses.count = 0;
    hints_of(reader, inst, &explainer->options.hints, &explainer->hints);
    lenses_of(reader, inst, &explainer->options.lenses, &explainer->lenses);
    if (!explainer->hints.count && !explainer->lenses.count && inst != explainer->marked)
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
    if (inst == explainer->marked) {
        start_note_on(explainer, inst, shares_line);
        builder_format(&explainer->notes, "<== instruction %u", ir_index(ir, inst));
    }
    ARRAY_EACH (lens, explainer->lenses) {
        start_note_on(explainer, inst, shares_line);
        builder_add(&explainer->notes, lens_resolve(reader, *lens).title);
    }
    add_hints(explainer, inst, shares_line);
}

/* The indices of the first instruction and of the one past the last. */
static Span indices_around(const Ir *ir, InstRef marked) {
    uint32_t index = marked ? ir_index(ir, marked) : 0;
    uint32_t end = marked && ir_count(ir) - index > CONTEXT ? index + CONTEXT + 1 : ir_count(ir);
    return (Span){index > CONTEXT ? index - CONTEXT : 0, end};
}

/* The sweep's code stays in the cache if it runs for a while, and not between any two hints. */
static void sweep_ahead(Module *module, uint32_t index) {
    const Ir *ir = module_ir(module);
    uint32_t last = index + SWEPT_AHEAD;
    while (last > index && !ir_inst(ir, ir_at_index(ir, last))->type)
        last--;
    InstRef inst = ir_at_index(ir, last);
    if (last > index &&
        ir_inst(ir, inst)->function == ir_inst(ir, ir_at_index(ir, index))->function)
        (void)facts_of(module, inst);
}

/* Every instruction, or those around the marked one. */
static void explain_all(Module *module, ExplainOptions options, InstRef marked,
                        void (*emit)(void *data, TextEdit edit), void *data) {
    const Ir *ir = module_ir(module);
    Str source = text_view(ir->text, (Span){0, text_length(ir->text)});
    options.lenses.functions = options.lenses.blocks = false;
    (void)uniformity_find(module); /* hints do not wait for it */
    Explainer explainer = {.reader = reader_open(module),
                           .options = options,
                           .source = source,
                           .marked = marked,
                           .emit = emit,
                           .data = data};
    Span indices = indices_around(ir, marked);
    for (uint32_t i = indices.start; i < indices.end; i++) {
        InstRef inst = ir_at_index(ir, i);
        if (i % SWEPT_AHEAD == 0 && i + SWEPT_AHEAD < indices.end)
            sweep_ahead(module, i);
        explain_inst(&explainer, inst);
        release(&explainer, inst);
    }
    flush(&explainer);
    array_free(&explainer.lenses);
    array_free(&explainer.hints);
    builder_free(&explainer.notes);
    reader_close(&explainer.reader);
}

typedef struct ExplainedText {
    const Text *source;
    uint32_t copied; /* how much of the source has gone to `out` */
    Builder out;
    void (*drain)(Str piece);
} ExplainedText;

static void write_note(void *data, TextEdit edit) {
    ExplainedText *text = data;
    text_append(text->source, (Span){text->copied, edit.span.start}, &text->out);
    builder_add(&text->out, edit.text);
    text->copied = edit.span.end;
    if (text->out.length >= BATCH_BYTES) {
        text->drain(builder_view(&text->out));
        builder_truncate(&text->out, 0);
    }
}

void explain_write(Module *module, ExplainOptions options, InstRef marked,
                   void (*drain)(Str piece)) {
    const Ir *ir = module_ir(module);
    Span lines = {0, text_length(ir->text)};
    if (marked) {
        Span indices = indices_around(ir, marked);
        lines.start =
            text_line_at(ir->text, ir_span(ir, ir_at_index(ir, indices.start)).start).start;
        lines.end = line_end_after(text_view(ir->text, (Span){0, lines.end}),
                                   ir_span(ir, ir_at_index(ir, indices.end - 1)).end)
                        .offset;
    }
    ExplainedText text = {.source = ir->text, .copied = lines.start, .drain = drain};
    explain_all(module, options, marked, write_note, &text);
    drain(builder_view(&text.out));
    if (text.copied <= lines.end) {
        drain(text_view(text.source, (Span){text.copied, lines.end}));
        drain(marked ? text_line_end(ir->text) : STR(""));
    }
    builder_free(&text.out);
}

typedef struct ExplainedEdits {
    Arena *arena;
    ARRAY(TextEdit) edits;
} ExplainedEdits;

static void keep_note(void *data, TextEdit edit) {
    ExplainedEdits *kept = data;
    array_push(&kept->edits, (TextEdit){edit.span, str_copy(kept->arena, edit.text)});
}

TextEdits explain_edits(Arena *arena, Module *module, ExplainOptions options) {
    ExplainedEdits kept = {.arena = arena};
    explain_all(module, options, 0, keep_note, &kept);
    TextEdits edits = {ARENA_ITEMS(arena, kept.edits), kept.edits.count};
    array_free(&kept.edits);
    return edits;
}
