#include "analysis/ide/run_view.h"

#include "analysis/ide/describe.h"
#include "analysis/ide/outcome.h"
#include "analysis/ide/traced.h"

#define FINDING_MARK "⚠"

enum { MAX_SCALARS = 16, MAX_NOTE = 300 };

/* Adds to what the instruction has, up to a line's worth, and frees the text. */
static void add_note(RunView *view, InstRef inst, const char *mark, Builder *text) {
    if (!map_get(&view->places, inst)) {
        array_push(&view->notes, (Builder){0});
        map_put(&view->places, inst, view->notes.count);
    }
    Builder *note = &view->notes.items[map_get(&view->places, inst) - 1];
    if (note->length < MAX_NOTE) {
        builder_format(note, "%s%s ", note->length ? " " : "", mark);
        markup_line(note, builder_view(text), MAX_NOTE);
    }
    builder_free(text);
}

/* A buffer may be among both the inputs and the outputs. */
static void add_places(RunView *view, RunPlaces places, Map *shown, uint32_t list) {
    const Ir *ir = view->ir;
    ARRAY_EACH (place, places) {
        InstRef inst = ir_definition(ir, place->id);
        uint32_t earlier = map_get(shown, inst);
        if (!opcode_is(ir_inst(ir, inst)->opcode, FAMILY_VARIABLE) || (earlier && earlier != list))
            continue;
        map_put(shown, inst, list);
        Builder text = {0};
        if (run_value_type(place->value) != type_pointee(ir, type_of(ir, place->id)))
            builder_format(&text, "%.*s = ", STR_ARG(place->name));
        run_value_write(&text, place->value, MAX_SCALARS);
        add_note(view, inst, TRACED_MARK, &text);
    }
}

RunView run_view_open(const Ir *ir, const Run *run, uint32_t invocation) {
    RunView view = {ir, run, .invocation = invocation};
    RunFindings findings = run_findings(run);
    RunPrints prints = run_prints(run);
    Arena arena = {0};
    Builder text = {0};
    Map shown = {0};
    ARRAY_EACH (finding, findings) {
        outcome_write_finding(&text, run, finding);
        add_note(&view, finding->inst, FINDING_MARK, &text);
    }
    ARRAY_EACH (print, prints) {
        if (print->invocation == invocation) {
            builder_add(&text, print->text);
            add_note(&view, print->inst, TRACED_MARK, &text);
        }
    }
    add_places(&view, run_outputs(&arena, run), &shown, 1);
    add_places(&view, run_inputs(&arena, run), &shown, 2);
    map_free(&shown);
    arena_free(&arena);
    return view;
}

void run_view_close(RunView *view) {
    ARRAY_EACH (note, view->notes)
        builder_free(note);
    array_free(&view->notes);
    map_free(&view->places);
}

/* Hints */

static void write_hint(Builder *out, const RunView *view, InstRef inst) {
    uint32_t place = map_get(&view->places, inst);
    builder_text(out, TRACED_MARK " ");
    if (!traced_write(out, view->ir, view->run, inst))
        builder_truncate(out, 0);
    if (place)
        builder_format(out, "%s%s", out->length ? " " : "", view->notes.items[place - 1].data);
}

void run_view_add_hints(const RunView *view, Arena *arena, Span span, Hints *hints) {
    const Ir *ir = view->ir;
    InstRef first = ir_at_offset(ir, span.start);
    Hints merged = {0};
    Builder label = {0};
    uint32_t taken = 0;
    for (InstRef inst = first ? first : ir_at_index(ir, 0);
         inst && ir_span(ir, inst).end <= span.end && pace_tick(ir->pace);
         inst = ir_next(ir, inst)) {
        uint32_t end = ir_span(ir, inst).end;
        while (taken < hints->count && hints->items[taken].offset <= end)
            array_push(&merged, hints->items[taken++]);
        write_hint(&label, view, inst);
        if (label.length && end >= span.start)
            array_push(&merged,
                       (Hint){HINT_RESULT, end, .label = str_copy(arena, builder_view(&label))});
        builder_truncate(&label, 0);
    }
    while (taken < hints->count)
        array_push(&merged, hints->items[taken++]);
    builder_free(&label);
    array_free(hints);
    *hints = merged;
}

/* Hover */

static void write_iteration(Builder *out, const RunView *view, InstRef inst, uint64_t iteration) {
    Builder value = {0};
    run_value_write(&value, run_trace_value(view->run, inst, iteration), MAX_SCALARS);
    markup_line(out, builder_view(&value), MAX_NOTE);
    builder_free(&value);
}

static void write_iterations(Builder *out, const RunView *view, InstRef inst, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        builder_text(out, i ? "\n" : "");
        if (!run_value_kind(run_trace_value(view->run, inst, i))) {
            builder_text(out, "  …\n");
            i = count - 1;
        }
        builder_format(out, "%3llu: ", (unsigned long long)i);
        write_iteration(out, view, inst, i);
    }
}

void run_view_write_hover(Markup *markup, const RunView *view, uint32_t offset) {
    const Ir *ir = view->ir;
    const Operand *operand = ir_operand_at(ir, offset);
    InstRef inst = operand && operand->form == FORM_ID ? ir_definition(ir, operand->value)
                                                       : ir_at_offset(ir, offset);
    if (ir_is_global(ir, inst))
        return;
    uint64_t count = run_trace_count(view->run, inst);
    bool has_values = run_value_kind(run_trace_value(view->run, inst, 0));
    Builder text = {0};
    run_write_invocation(&text, view->run, view->invocation);
    markup_format(markup, TRACED_MARK " In %s", text.data);
    builder_truncate(&text, 0);
    if (count == 1 && has_values) {
        write_iteration(&text, view, inst, 0);
        markup_text(markup, STR(": "));
        markup_code(markup, builder_view(&text));
    } else if (count) {
        describe_count(&text, count, "time");
        markup_format(markup, " it ran %s%s", text.data, has_values ? ":" : ".");
    } else {
        markup_text(markup, STR(" it did not run."));
    }
    if (count > 1 && has_values) {
        builder_truncate(&text, 0);
        write_iterations(&text, view, inst, count);
        markup_block(markup, "text", builder_view(&text));
    }
    markup_paragraph(markup);
    builder_free(&text);
}

SkippedSpans run_view_skipped(const RunView *view) {
    const Ir *ir = view->ir;
    InstList functions = ir_functions(ir);
    SkippedSpans spans = {0};
    ARRAY_EACH (function, functions) {
        bool was_skipped = false;
        IR_EACH_IN_FUNCTION (inst, ir, *function) {
            bool is_skipped =
                !run_trace_count(view->run, ir_inst(ir, inst)->block ? inst : *function);
            if (is_skipped && was_skipped)
                spans.items[spans.count - 1].end = ir_span(ir, inst).end;
            else if (is_skipped)
                array_push(&spans, ir_span(ir, inst));
            was_skipped = is_skipped;
        }
    }
    return spans;
}
