#include "analysis/ide/editing/rename.h"

#include "analysis/ide/navigation/navigation.h"
#include "analysis/syntax/lexer.h"

/* Another id of that name or, in another spelling, of that number. */
static IdRef find_clash(const Ir *ir, IdRef id, Str name) {
    uint64_t number = 0, other_number = 0;
    IdRef clash = ir_find_id(ir, name);
    if (clash || !lexer_id_number(name, &number))
        return clash;
    for (IdRef other = 1; other < ir->ids.count; other++) {
        if (other != id && ir_is_mentioned(ir, other) &&
            lexer_id_number(ir_id_name(ir, other), &other_number) && other_number == number)
            return other;
    }
    return 0;
}

/* Whether the missing text of a fragment has no plain way to mention the id: it is defined among
 * loose instructions of a function's body, or in a function that is all there. */
static bool is_private_to_fragment(const Ir *ir, IdRef id) {
    InstRef definition = ir_definition(ir, id);
    const Inst *inst = ir_inst(ir, definition);
    if (!inst->function)
        return inst->opcode == SpvOpLabel ||
               (inst->type && !inst->is_declaration && !opcode_is(inst->opcode, FAMILY_VARIABLE));
    IR_EACH_IN_FUNCTION (other, ir, inst->function)
        if (ir_inst(ir, other)->flags & INST_HOLE)
            return false;
    return inst->function != definition;
}

static const char *refusal_of(Arena *arena, const Ir *ir, IdRef id, Str name) {
    if (!lexer_is_id(name))
        return "An id is % and one or more of A-Z, a-z, 0-9 and _.";
    uint64_t number = 0;
    bool takes_number = lexer_id_number(name, &number);
    if (takes_number && !number)
        return "No id can have the number 0.";
    if (ir_is_fragment(ir) && !is_private_to_fragment(ir, id))
        return "This is only part of a module, and the rest may use the id too.";
    InstRef raw = ir_first_hiding_ids(ir);
    raw = ir_inst(ir, raw)->flags & INST_HOLE ? 0 : raw;
    if (raw && (takes_number || lexer_id_number(ir_id_name(ir, id), &number)))
        return str_format(arena,
                          "The raw words on line %u may name ids by number, and this would "
                          "renumber ids.",
                          ir_line_number(ir, raw))
            .data;
    IdRef clash = find_clash(ir, id, name);
    if (!clash)
        return NULL;
    InstRef definition = ir_definition(ir, clash);
    Str taken = ir_id_name(ir, clash);
    if (!definition)
        return str_format(arena, "%.*s is already in use.", STR_ARG(taken)).data;
    uint32_t line = ir_line_number(ir, definition);
    return str_format(arena, "%.*s is already defined on line %u.", STR_ARG(taken), line).data;
}

Rename rename_id(Arena *arena, const Ir *ir, IdRef id, Str name) {
    Builder spelled = {0};
    builder_text(&spelled, str_starts_with(name, STR("%")) ? "" : "%");
    builder_add(&spelled, name);
    name = builder_finish(&spelled, arena);
    if (str_equal(name, ir_id_name(ir, id)))
        return (Rename){0};
    const char *refusal = refusal_of(arena, ir, id, name);
    if (refusal)
        return (Rename){.refusal = refusal};
    Mentions mentions = navigation_mentions(arena, ir, id, MENTIONS_ALL | MENTIONS_CHECKS);
    TextEdit *edits = ARENA_NEW(arena, TextEdit, mentions.count);
    for (uint32_t i = 0; i < mentions.count; i++)
        edits[i] = (TextEdit){mentions.items[i].span, name};
    return (Rename){.edits = {edits, mentions.count}};
}
