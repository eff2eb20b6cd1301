#include "analysis/ide/reader.h"

#include "analysis/ide/describe.h"

#include <inttypes.h>

Reader reader_open(Module *module) {
    const Ir *ir = module_ir(module);
    return (Reader){.module = module,
                    .ir = ir,
                    .layouts = {.ir = ir},
                    .sources = {.ir = ir},
                    .scope_id = grammar_kind_named("IdScope"),
                    .semantics_id = grammar_kind_named("IdMemorySemantics"),
                    .scope = grammar_kind_named("Scope"),
                    .semantics = grammar_kind_named("MemorySemantics")};
}

void reader_close(Reader *reader) {
    layout_free(&reader->layouts);
    source_line_free(&reader->sources);
    map_free(&reader->label_places);
    array_free(&reader->labels);
    builder_free(&reader->draft);
    arena_free(&reader->lasting);
    arena_free(&reader->arena);
}

Str reader_keep(Reader *reader) {
    Str text = str_copy(&reader->arena, builder_view(&reader->draft));
    builder_truncate(&reader->draft, 0);
    return text;
}

const Value *reader_value(Reader *reader, IdRef id) {
    InstRef inst = ir_sound_definition(reader->ir, id);
    return inst ? facts_of(reader->module, inst).value : NULL;
}

static void write_enumerant(Builder *out, KindRef kind, uint32_t value) {
    const GrammarEntry *entry = grammar_by_value(&grammar.kinds[kind].enumerants, value);
    if (entry)
        builder_text(out, entry->name);
    else
        builder_format(out, "0x%" PRIx32, value);
}

bool reader_write_enumerants(Builder *out, Reader *reader, const Operand *operand) {
    if (!reader_takes_enumerants(reader, operand))
        return false;
    const Value *value = reader_value(reader, operand->value);
    if (!value_is_scalar(value) || value->type->kind != TYPE_INT || value->bits > UINT32_MAX ||
        value->assumes & ASSUMES_APPROXIMATE)
        return false;
    uint32_t bits = (uint32_t)value->bits;
    if (operand->kind == reader->scope_id)
        write_enumerant(out, reader->scope, bits);
    else if (!bits)
        builder_text(out, "Relaxed");
    else
        for (uint32_t rest = bits; rest; rest &= rest - 1) {
            builder_text(out, rest == bits ? "" : "|");
            write_enumerant(out, reader->semantics, rest & (0U - rest));
        }
    describe_basis(out, value->assumes);
    return true;
}
