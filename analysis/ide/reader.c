#include "analysis/ide/reader.h"

#include "analysis/ide/describe.h"

Reader reader_open(Module *module) {
    const Ir *ir = module_ir(module);
    return (Reader){.module = module, .ir = ir, .layouts = {.ir = ir}, .sources = {.ir = ir}};
}

void reader_close(Reader *reader) {
    viewer_close(&reader->viewer);
    scev_free(&reader->counted.scev);
    layout_free(&reader->layouts);
    source_line_free(&reader->sources);
    map_free(&reader->label_places);
    array_free(&reader->labels);
    builder_free(&reader->draft);
    arena_free(&reader->lasting);
    arena_free(&reader->arena);
}

void reader_release(Reader *reader) {
    arena_free(&reader->arena);
    memset((void *)reader->recent_notes, 0, sizeof reader->recent_notes);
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

Viewer *reader_viewer(Reader *reader) {
    if (!reader->viewer.module)
        viewer_open(&reader->viewer, reader->module, &reader->layouts, &reader->arena);
    return &reader->viewer;
}

KindRef reader_write_enumerants(Builder *out, Reader *reader, const Operand *operand) {
    KindRef kind = printer_enumerant_kind(reader->ir, operand);
    const Value *value = kind ? reader_value(reader, operand->value) : NULL;
    if (!value_is_scalar(value) || value->type->kind != TYPE_INT || value->bits > UINT32_MAX ||
        value->assumes & ASSUMES_APPROXIMATE)
        return 0;
    printer_write_enumerants(out, kind, (uint32_t)value->bits);
    describe_basis(out, value->assumes);
    return kind;
}
