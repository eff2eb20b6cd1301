#include "analysis/ide/navigation/outline.h"

#include "analysis/ide/describe.h"

typedef ARRAY(Symbol) SymbolArray;

typedef enum { PART_ANY, PART_PREAMBLE, PART_DEBUG, PART_ANNOTATIONS, PART_DECLARATIONS } Part;

static const char *const titles[] = {
    [PART_PREAMBLE] = "Preamble",
    [PART_DEBUG] = "Debug information",
    [PART_ANNOTATIONS] = "Annotations",
    [PART_DECLARATIONS] = "Types, constants and variables",
};

static Part part_of(uint32_t opcode) {
    Section section = opcode_info(opcode)->section;
    if (!grammar_opcode(opcode) || opcode == SpvOpLine || opcode == SpvOpNoLine)
        return PART_ANY;
    return section < SECTION_SOURCES        ? PART_PREAMBLE
           : section < SECTION_ANNOTATIONS  ? PART_DEBUG
           : section == SECTION_ANNOTATIONS ? PART_ANNOTATIONS
                                            : PART_DECLARATIONS;
}

Span outline_extent(const Ir *ir, InstRef inst) {
    Span span = ir_span(ir, inst);
    if (ir_inst(ir, inst)->function == inst || ir_inst(ir, inst)->block == inst)
        span.end = ir_span(ir, ir_last_of(ir, inst)).end;
    return span;
}

static bool is_listed(const Ir *ir, InstRef inst) {
    Role role = role_of(ir, inst);
    if (role == ROLE_TYPE || role == ROLE_CONSTANT)
        return !ir_inst(ir, inst)->function;
    return role == ROLE_VARIABLE || role == ROLE_PARAMETER || role == ROLE_LABEL ||
           role == ROLE_IMPORT;
}

static void add_function(SymbolArray *symbols, const Ir *ir, InstRef function) {
    if (!ir_inst(ir, function)->result)
        return;
    array_push(symbols, (Symbol){.inst = function, .span = outline_extent(ir, function)});
    IR_EACH_IN_FUNCTION (inst, ir, function)
        if (is_listed(ir, inst))
            array_push(symbols,
                       (Symbol){.inst = inst, .span = outline_extent(ir, inst), .depth = 1});
}

static Symbols collect(Arena *arena, const Ir *ir, bool only_sections) {
    SymbolArray symbols = {0};
    Part open = PART_ANY;
    uint32_t section = 0;
    for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst)) {
        if (ir_inst(ir, inst)->function == inst) {
            if (!only_sections)
                add_function(&symbols, ir, inst);
            inst = ir_last_of(ir, inst);
            open = PART_ANY;
            continue;
        }
        Part part = part_of(ir_inst(ir, inst)->opcode);
        if (part == PART_ANY)
            continue;
        Span span = outline_extent(ir, inst);
        if (part != open) {
            open = part;
            section = symbols.count;
            array_push(&symbols, (Symbol){.section = titles[part], .inst = inst, .span = span});
        }
        if (span.end > symbols.items[section].span.end)
            symbols.items[section].span.end = span.end;
        if (!only_sections && is_listed(ir, inst))
            array_push(&symbols, (Symbol){.inst = inst, .span = span, .depth = 1});
    }
    return (Symbols){ARENA_TAKE(arena, symbols), symbols.count};
}

Symbols outline_symbols(Arena *arena, const Ir *ir) {
    return collect(arena, ir, false);
}

Symbols outline_sections(Arena *arena, const Ir *ir) {
    return collect(arena, ir, true);
}

Str outline_detail(Arena *arena, Module *module, InstRef inst) {
    const Ir *ir = module_ir(module);
    IdRef id = ir_inst(ir, inst)->result;
    Builder detail = {0};
    if (ir_is_numbered(ir, id) && role_of(ir, inst) != ROLE_TYPE) {
        describe_name(&detail, ir, id);
        if (str_equal(builder_view(&detail), ir_id_name(ir, id)))
            builder_free(&detail);
        else
            builder_text(&detail, ": ");
    }
    describe_id(&detail, module, id);
    return builder_finish(&detail, arena);
}
