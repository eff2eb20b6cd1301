/* Any bytes as a module: parsed, analysed and checked. */
#include "analysis/check/checker.h"
#include "server/core/facts_json.h"
#include "tests/fuzz/harness.h"

static bool contains(Span outer, Span inner) {
    return outer.start <= inner.start && inner.start <= inner.end && inner.end <= outer.end;
}

static void check_spans(const Ir *ir) {
    Span rest = {0, text_length(ir->text)};
    for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst)) {
        Span span = ir_span(ir, inst);
        harness_require(contains(rest, span), "instructions overlap");
        for (uint32_t i = 0; i < ir_inst(ir, inst)->operand_count; i++)
            harness_require(contains(span, ir_operand_span(ir, ir_operands(ir, inst) + i)),
                            "an operand lies outside its instruction");
        rest.start = span.end;
    }
}

static void check_diagnostics(Module *module) {
    Checker *checker = checker_new(module, (CheckOptions){.fade = true});
    while (!checker_advance(checker, 50))
        continue;
    Span whole = {0, text_length(module_ir(module)->text)};
    Diagnostics diagnostics = checker_diagnostics(checker);
    ARRAY_EACH (diagnostic, diagnostics)
        harness_require(contains(whole, diagnostic->span), "a diagnostic lies outside the text");
    checker_free(checker);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Module *module = module_open(text_copy((Str){(const char *)data, size}), NULL);
    check_spans(module_ir(module));
    check_diagnostics(module);
    Writer out = {0};
    facts_json_write(&out, module, NULL);
    builder_free(&out.bytes);
    module_close(module);
    return 0;
}
