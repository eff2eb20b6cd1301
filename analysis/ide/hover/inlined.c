/* The calls that an optimiser inlined to bring an instruction here, from DebugScope. */
#include "analysis/ide/hover/page.h"
#include "analysis/ir/names.h"

enum { MAX_LOOK_BACK = 4096, MAX_SCOPES = 64, FIRST_OPERAND = 2 };

static InstRef operand_of(const Ir *ir, InstRef debug, uint32_t index) {
    return ir_sound_definition(ir, ir_arg_id(ir, debug, FIRST_OPERAND + index));
}

/* A scope lasts to the end of its block. */
static InstRef scope_at(const Ir *ir, InstRef inst) {
    InstRef block = ir_inst(ir, inst)->block;
    for (unsigned steps = 0; block && inst != block && steps < MAX_LOOK_BACK; steps++) {
        if (names_is_debug(ir, inst, "DebugScope"))
            return inst;
        if (names_is_debug(ir, inst, "DebugNoScope"))
            break;
        inst = ir_previous(ir, inst);
    }
    return 0;
}

static void write_function_of(Page *page, InstRef scope) {
    const Ir *ir = page->ir;
    for (unsigned depth = 0; depth < MAX_SCOPES; depth++) {
        if (names_is_debug(ir, scope, "DebugLexicalBlock"))
            scope = operand_of(ir, scope, 3);
        else if (names_is_debug(ir, scope, "DebugLexicalBlockDiscriminator"))
            scope = operand_of(ir, scope, 2);
    }
    Str name = ir_string(&page->reader->arena, ir, ir_arg(ir, names_debug_string(ir, scope), 0));
    markup_code(&page->markup, name.length ? name : STR("?"));
}

void hover_inlined_write(Page *page, InstRef inst) {
    const Ir *ir = page->ir;
    InstRef scope = scope_at(ir, inst), call = operand_of(ir, scope, 1);
    if (!names_is_debug(ir, call, "DebugInlinedAt"))
        return;
    markup_paragraph(&page->markup);
    markup_text(&page->markup, STR("In "));
    write_function_of(page, operand_of(ir, scope, 0));
    for (unsigned depth = 0; names_is_debug(ir, call, "DebugInlinedAt"); depth++) {
        if (depth == PAGE_MAX_ITEMS) {
            markup_text(&page->markup, STR(", …"));
            break;
        }
        markup_text(&page->markup, STR(", inlined into "));
        write_function_of(page, operand_of(ir, call, 1));
        /* The line is a constant in one set, and a literal in the other. */
        InstRef constant = operand_of(ir, call, 0);
        uint64_t line =
            constant ? ir_arg_literal(ir, constant, 0) : ir_arg_literal(ir, call, FIRST_OPERAND);
        if (line)
            markup_format(&page->markup, " at line %u", (unsigned)line);
        call = operand_of(ir, call, 2);
    }
}
