#include "tests/support/fixture.h"

#include "analysis/flow/facts.h"

#include <check.h>

/* Asks for facts at each line end, so that a stale one would survive into the answer. */
static Module *type_in(Str text) {
    Module *module = module_open(text_copy(STR("")), NULL);
    const Ir *ir = module_ir(module);
    for (uint32_t at = 0; at < text.length; at++) {
        module_edit(module, (Span){at, at}, str_slice(text, at, at + 1));
        if (text.data[at] == '\n')
            facts_of(module, ir_at_offset(ir, at));
    }
    return module;
}

Fixture fixture_new(const char *source, FixtureWay way) {
    Fixture fixture = {0};
    Str text = str_of(source);
    const char *marker = strstr(source, "$0");
    if (marker) {
        fixture.cursor = (uint32_t)(marker - source);
        text = str_format(&fixture.arena, "%.*s%s", (int)fixture.cursor, source, marker + 2);
    }
    fixture.module = way == FIXTURE_TYPED ? type_in(text) : module_open(text_copy(text), NULL);
    fixture.ir = module_ir(fixture.module);
    return fixture;
}

void fixture_free(Fixture *fixture) {
    module_close(fixture->module);
    arena_free(&fixture->arena);
}

InstRef fixture_inst(const Fixture *fixture, const char *id) {
    InstRef inst = ir_definition(fixture->ir, ir_find_id(fixture->ir, str_of(id)));
    ck_assert_msg(inst, "%s is not defined", id);
    return inst;
}

void fixture_replace(Fixture *fixture, const char *old, const char *replacement) {
    Builder builder = {0};
    text_append_edited(fixture->ir->text, (TextEdits){0}, &builder);
    Str text = builder_finish(&builder, &fixture->arena);
    const char *found = strstr(text.data, old);
    ck_assert_msg(found, "the text has no \"%s\"", old);
    uint32_t start = (uint32_t)(found - text.data);
    module_edit(fixture->module, (Span){start, start + (uint32_t)strlen(old)}, str_of(replacement));
}
