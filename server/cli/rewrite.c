#include "analysis/rewrite/rewrite.h"

#include "analysis/rewrite/peel/peel.h"
#include "analysis/syntax/number.h"
#include "server/cli/input.h"

/* The first rows are by RewriteKind. */
static const Option options[] = {
    {"--fold", NULL, "Replace results that are known with their constants"},
    {"--simplify", NULL, "Apply the algebraic simplifications"},
    {"--cse", NULL, "Replace results with equal, earlier ones"},
    {"--dce", NULL, "Remove what nothing needs"},
    {"--loop", "%HEADER", "The loop to peel"},
    {"--peel-first", "N", "Move the loop's first N iterations into a loop of their own"},
    {"--peel-last", "N", "Likewise its last N"},
    {0},
};

/* 0 if it is no number from 1 up. */
static uint32_t read_iterations(const char *text) {
    uint64_t iterations;
    NumberStatus status = number_parse(str_of(text), NUMBER_WORD, &iterations);
    return status == NUMBER_OK && text[0] != '0' ? (uint32_t)iterations : 0;
}

static Status check_usage(const Invocation *invocation) {
    const char *first = command_option(invocation, "--peel-first");
    const char *last = command_option(invocation, "--peel-last");
    bool has_loop = command_option(invocation, "--loop");
    bool rewrites = false;
    for (RewriteKind kind = 0; kind < REWRITE_KINDS; kind++)
        rewrites = rewrites || command_option(invocation, options[kind].name);
    if (!has_loop && !first && !last) {
        return rewrites ? STATUS_OK
                        : command_misuse(invocation, "give --fold, --simplify, --cse, --dce, or "
                                                     "--loop with --peel-first or --peel-last");
    }
    if (!has_loop || !first == !last)
        return command_misuse(invocation, "--loop goes with one of --peel-first and --peel-last");
    if (rewrites)
        return command_misuse(invocation, "peeling cannot be combined with another rewrite");
    if (!read_iterations(first ? first : last))
        return command_misuse(invocation, "N is a number from 1 to %u, not '%s'", UINT32_MAX,
                              first ? first : last);
    return STATUS_OK;
}

static Status peel(const Invocation *invocation, const Input *input, const char *loop) {
    const char *first = command_option(invocation, "--peel-first");
    Peeling peeling = {
        .header = ir_definition(input->ir, ir_find_id(input->ir, str_of(loop))),
        .end = first ? PEEL_FIRST : PEEL_LAST,
        .iterations = read_iterations(first ? first : command_option(invocation, "--peel-last")),
    };
    Peeled peeled = peeling.header ? peel_loop(invocation->arena, input->module, peeling)
                                   : (Peeled){.refusal = STR("the file does not define it")};
    if (peeled.refusal.length)
        return output_error(STATUS_FAILED, "%s: cannot peel %s: %.*s", input->name, loop,
                            STR_ARG(peeled.refusal));
    return input_save_edited(input, peeled.edits, "-");
}

static Status run_on(const Invocation *invocation, Input *input) {
    const char *loop = command_id(invocation, "--loop");
    if (loop)
        return peel(invocation, input, loop);
    Str refusal = rewrite_refusal(invocation->arena, input->ir);
    if (refusal.length)
        return output_error(STATUS_FAILED, "%s: cannot rewrite: %.*s", input->name,
                            STR_ARG(refusal));
    TextEdits edits = {0};
    for (RewriteKind kind = 0; kind < REWRITE_KINDS; kind++) {
        if (!command_option(invocation, options[kind].name))
            continue;
        if (edits.count) {
            Builder text = {0};
            text_append_edited(input->ir->text, edits, &text);
            module_edit(input->module, (Span){0, text_length(input->ir->text)},
                        builder_view(&text));
            builder_free(&text);
        }
        edits = rewrite_file(invocation->arena, input->module, kind);
    }
    return input_save_edited(input, edits, "-");
}

const Command rewrite_command = {
    .name = "rewrite",
    .summary = "Fold, simplify, remove dead code or peel a loop",
    .options = options,
    .run = check_usage,
    .run_on = run_on,
};
