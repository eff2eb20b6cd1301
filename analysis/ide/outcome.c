#include "analysis/ide/outcome.h"

#include "analysis/base/scan.h"
#include "analysis/ide/describe.h"
#include "analysis/ide/markup.h"

enum { MAX_SHOWN_SCALARS = 32, MAX_LINE = 2000, MAX_NAMED = 8 };

/* What a module forgets to ask of its target does not change what it computes. */
bool outcome_overlooks(CheckCode code) {
    return code == CHECK_MISSING_CAPABILITY || code == CHECK_MISSING_EXTENSION ||
           code == CHECK_VERSION;
}

const Diagnostic *outcome_obstacle(Checker *checker) {
    checker_find_errors(checker);
    Diagnostics diagnostics = checker_diagnostics(checker);
    ARRAY_EACH (diagnostic, diagnostics)
        if (diagnostic_kind(diagnostic->code)->severity == SEVERITY_ERROR &&
            !outcome_overlooks(diagnostic->code))
            return diagnostic;
    return NULL;
}

static void add_line(Builder *out, Builder *line) {
    markup_line(out, builder_view(line), MAX_LINE);
    builder_char(out, '\n');
    builder_free(line);
}

/* What is printed keeps its spacing. */
void outcome_write_print(Builder *out, const RunPrint *print) {
    for (size_t at = 0; at < print->text.length;) {
        Str line = scan_line(print->text, &at);
        builder_format(out, "[%u] %.*s\n", print->invocation, STR_ARG(line));
    }
}

/* A block is shown by its members. */
static void write_output(Builder *out, RunPlace place) {
    bool is_block = run_value_kind(place.value) == RUN_STRUCT;
    for (uint32_t i = 0; i < (is_block ? run_value_count(place.value) : 1); i++) {
        Builder line = {0};
        builder_format(&line, "%.*s%s%.*s = ", STR_ARG(place.name), is_block ? "." : "",
                       STR_ARG(run_value_part_name(place.value, i)));
        run_value_write(&line, is_block ? run_value_part(place.value, i) : place.value,
                        MAX_SHOWN_SCALARS);
        add_line(out, &line);
    }
}

void outcome_write_outputs(Builder *out, Arena *arena, const Run *run) {
    RunPlaces outputs = run_outputs(arena, run);
    if (run_prints(run).dropped)
        builder_format(out, "[and %llu more prints]\n",
                       (unsigned long long)run_prints(run).dropped);
    ARRAY_EACH (output, outputs)
        write_output(out, *output);
    if (run_is_discarded(run))
        builder_text(out, "The fragment is discarded.\n");
}

void outcome_write_zeroed(Builder *out, Arena *arena, const Run *run, const char *advice) {
    RunPlaces inputs = run_inputs(arena, run);
    Builder line = {0};
    uint32_t count = 0;
    ARRAY_EACH (input, inputs)
        if (input->is_zeroed && ++count <= MAX_NAMED)
            builder_format(&line, "%s%.*s",
                           count > 1 ? ", " : "Not given, so zero: ", STR_ARG(input->name));
    if (count > MAX_NAMED)
        builder_format(&line, " and %u more", count - MAX_NAMED);
    if (count) {
        builder_format(&line, ". %s", advice);
        add_line(out, &line);
    }
}

void outcome_write_finding(Builder *out, const Run *run, const RunFinding *finding) {
    run_write_invocation(out, run, finding->invocation);
    builder_text(out, ": ");
    markup_line(out, finding->message, MAX_LINE);
    builder_format(out, " [%s]", finding->code);
}

void outcome_write_end(Builder *out, const Run *run) {
    builder_text(out, run_state(run) == RUN_FINISHED ? "Finished in " : "Stopped after ");
    describe_count(out, run_steps(run), "step");
    builder_text(out, ", with ");
    describe_count(out, run_findings(run).count, "finding");
}
