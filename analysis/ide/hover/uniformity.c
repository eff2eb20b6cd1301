/* What hover says about which invocations agree, and why others do not. */
#include "analysis/ide/hover/page.h"
#include "analysis/print/reasons.h"

static const char *say_of_value(Variance variance) {
    if (variance & VARIES_IN_SUBGROUP)
        return "Varying: differs between invocations";
    if (variance & MAY_VARY_IN_SUBGROUP)
        return "Varying: may differ between invocations";
    if (variance & MAY_VARY_BY_SUBGROUP)
        return "Uniform in each subgroup";
    return variance & MAY_VARY_BY_WORKGROUP ? "Uniform in each workgroup" : "Uniform";
}

static const char *say_of_block(Variance variance) {
    if (variance & VARIES_IN_SUBGROUP)
        return "Divergent: only some invocations get here together";
    if (variance & MAY_VARY_IN_SUBGROUP)
        return "May be divergent: perhaps only some invocations get here together";
    if (variance & MAY_VARY_BY_SUBGROUP)
        return "Uniform in each subgroup: all of it gets here together";
    return variance & MAY_VARY_BY_WORKGROUP
               ? "Uniform in each workgroup: all of it gets here together"
               : "Uniform: all invocations get here together";
}

void hover_uniformity_write(Page *page, InstRef inst) {
    Reader *reader = page->reader;
    const Inst *record = ir_inst(page->ir, inst);
    /* That all agree on a constant goes without saying. */
    if (ir_is_global(page->ir, inst) || facts_of(reader->module, inst).value)
        return;
    const Uniformity *uniformity = uniformity_find(reader->module);
    Agreement agreement = uniformity_agreement(reader->module, uniformity, inst);
    if (!agreement.cause)
        return;
    page_item(page, record->opcode == SpvOpLabel ? say_of_block(agreement.variance)
                                                 : say_of_value(agreement.variance));
    if (agreement.variance <= VARIES_WITH_DATA)
        return;
    Reasons reasons = reasons_for(reader_viewer(reader), uniformity, agreement.cause);
    for (const Reason *reason = reasons.items; reason < reasons.items + reasons.count; reason++) {
        if (reason->inst == inst && reasons.count == 1)
            break;
        markup_subitem(&page->markup);
        markup_format(&page->markup, "line %u: %s", ir_line_number(page->ir, reason->inst),
                      reason->before);
        if (reason->code.length)
            markup_code(&page->markup, reason->code);
        markup_text(&page->markup, str_of(reason->after));
    }
}
