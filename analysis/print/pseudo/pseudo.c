#include "analysis/print/pseudo/state.h"

void pseudo_mark(Pseudocoder *coder, InstRef inst) {
    const Builder *text = &coder->result.text;
    for (const char *end; coder->counted < text->length; coder->line++) {
        end = memchr(text->data + coder->counted, '\n', text->length - coder->counted);
        coder->counted = end ? (size_t)(end - text->data) + 1 : text->length;
        if (!end)
            break;
    }
    uint32_t *line = inst ? &coder->result.lines.items[ir_index(coder->ir, inst)] : NULL;
    if (line && !*line)
        *line = coder->line;
}

/* Entry points come last, as in the source. */
static void write_functions(Pseudocoder *coder) {
    const Ir *ir = coder->ir;
    Map entry_points = {0};
    InstList preamble = ir_preamble(ir), functions = ir_functions(ir);
    ARRAY_EACH (inst, preamble)
        if (ir_inst(ir, *inst)->opcode == SpvOpEntryPoint)
            map_put(&entry_points, ir_definition(ir, ir_arg_id(ir, *inst, 1)), 1);
    for (uint32_t is_entry = 0; is_entry < 2; is_entry++)
        ARRAY_EACH (function, functions)
            if (map_get(&entry_points, *function) == is_entry && pace_tick(ir->pace))
                function_write(coder, *function);
    map_free(&entry_points);
}

Pseudo pseudo_of(const Ir *ir, InstRef only_function) {
    Pseudocoder coder = {.ir = ir, .layouts = {.ir = ir}, .line = 1};
    coder.printer = (Printer){.ir = ir,
                              .layouts = &coder.layouts,
                              .arena = &coder.arena,
                              .local = statements_operand,
                              .name = naming_global};
    printer_open(&coder.printer);
    coder.accesses = (Accesses){.ir = ir, .has_addresses = coder.printer.has_addresses};
    coder.slots = memory_zeroed(ir->insts.count, sizeof(Slot));
    array_extend_to(&coder.result.lines, ir_count(ir));
    interface_write(&coder, only_function != 0);
    if (only_function)
        function_write(&coder, only_function);
    else
        write_functions(&coder);
    free(coder.slots);
    array_free(&coder.insts);
    array_free(&coder.block_starts);
    array_free(&coder.copies);
    array_free(&coder.locals);
    map_free(&coder.taken);
    map_free(&coder.by_value);
    map_free(&coder.used_members);
    arena_free(&coder.arena);
    access_free(&coder.accesses);
    printer_close(&coder.printer);
    layout_free(&coder.layouts);
    return coder.result;
}

void pseudo_free(Pseudo *pseudo) {
    builder_free(&pseudo->text);
    array_free(&pseudo->lines);
}
