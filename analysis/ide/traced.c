#include "analysis/ide/traced.h"

#include "analysis/ide/markup.h"
#include "analysis/ir/calls.h"
#include "analysis/ir/comments.h"

enum { MAX_SCALARS = 16, MAX_LISTED = 4, MAX_LISTED_BYTES = 48, MAX_LINE = 300 };

static bool is_same_throughout(const Run *run, InstRef inst, uint64_t count, Str first) {
    Builder other = {0};
    bool is_same = count <= MAX_TRACED_ITERATIONS + 1;
    for (uint64_t i = 1; is_same && i < count; i++) {
        builder_truncate(&other, 0);
        run_value_write(&other, run_trace_value(run, inst, i), MAX_SCALARS);
        is_same = str_equal(builder_view(&other), first);
    }
    builder_free(&other);
    return is_same;
}

bool traced_write(Builder *out, const Ir *ir, const Run *run, InstRef inst) {
    uint64_t count = run_trace_count(run, inst), listed = 1;
    bool is_literal =
        ir_is_global(ir, inst) && !opcode_has(ir_inst(ir, inst)->opcode, OP_SPEC_CONSTANT);
    if (is_literal || !run_value_kind(run_trace_value(run, inst, 0)))
        return false;
    Builder text = {0};
    run_value_write(&text, run_trace_value(run, inst, 0), MAX_SCALARS);
    if (count > 1 && !is_same_throughout(run, inst, count, builder_view(&text))) {
        for (; listed + 1 < count && listed < MAX_LISTED && text.length < MAX_LISTED_BYTES;
             listed++) {
            builder_text(&text, ", ");
            run_value_write(&text, run_trace_value(run, inst, listed), MAX_SCALARS);
        }
        builder_text(&text, listed + 1 < count ? ", …, " : ", ");
        run_value_write(&text, run_trace_value(run, inst, count - 1), MAX_SCALARS);
        listed++;
    }
    markup_line(out, builder_view(&text), MAX_LINE);
    if (listed < count)
        builder_format(out, " (%llu times)", (unsigned long long)count);
    builder_free(&text);
    return true;
}

static void add_notes(Builder *notes, const Ir *ir, const Run *run, InstRef inst) {
    const Inst *record = ir_inst(ir, inst);
    size_t length = notes->length;
    builder_text(notes, "  ; " TRACED_MARK " ");
    if (record->opcode == SpvOpLabel && !run_trace_count(run, inst))
        builder_text(notes, "not run");
    else if (!traced_write(notes, ir, run, inst))
        builder_truncate(notes, length);
}

TextEdits traced_edits(Arena *arena, const Ir *ir, const Run *run) {
    ARRAY(TextEdit) edits = {0};
    RunFindings findings = run_findings(run);
    Map has_findings = {0};
    Builder notes = {0};
    ARRAY_EACH (finding, findings)
        map_put(&has_findings, finding->inst, 1);
    for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst)) {
        add_notes(&notes, ir, run, inst);
        for (uint32_t i = 0; map_get(&has_findings, inst) && i < findings.count; i++) {
            if (findings.items[i].inst == inst) {
                builder_format(&notes, "  ; %s: ", findings.items[i].code);
                markup_line(&notes, findings.items[i].message, MAX_LINE);
            }
        }
        /* Notes wait for the end of a line that several instructions share. */
        Span gap = comments_gap_after(ir, inst);
        uint32_t end = text_find(ir->text, gap, '\n');
        if (!notes.length || (end == gap.end && ir_next(ir, inst)))
            continue;
        end -= end > gap.start && text_byte(ir->text, end - 1) == '\r';
        array_push(&edits, (TextEdit){{end, end}, builder_finish(&notes, arena)});
    }
    builder_free(&notes);
    map_free(&has_findings);
    return (TextEdits){ARENA_TAKE(arena, edits), edits.count};
}

Str traced_entry_on_line(const Ir *ir, uint32_t line) {
    InstList preamble = ir_preamble(ir);
    uint32_t count = 0;
    IdRef found = 0;
    ARRAY_EACH (inst, preamble) {
        if (ir_inst(ir, *inst)->opcode != SpvOpEntryPoint)
            continue;
        InstRef function = calls_function_named(ir, ir_arg_id(ir, *inst, 1));
        count++;
        if (function && (ir_line_number(ir, *inst) == line ||
                         (ir_line_number(ir, function) <= line &&
                          line <= ir_line_number(ir, ir_last_of(ir, function)))))
            found = ir_inst(ir, function)->result;
    }
    return found && count > 1 ? ir_id_name(ir, found) : (Str){0};
}
