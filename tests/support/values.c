#include "tests/support/values.h"

#include "analysis/flow/facts.h"
#include "tests/support/fixture.h"

#include <check.h>

void values_check(const char *source, const char *expected) {
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture f = fixture_new(source, way);
        const Value *value = facts_of(f.module, fixture_inst(&f, "%r")).value;
        Builder out = {0};
        value_write(&out, value, 16);
        const char *names[ASSUMES_CATEGORY_COUNT];
        unsigned count = value ? assumes_names(value->assumes, names) : 0;
        for (unsigned i = 0; i < count; i++)
            builder_format(&out, " %s", names[i]);
        ck_assert_msg(!strcmp(out.data, expected), "%s, not %s, in:\n%s", out.data, expected,
                      source);
        builder_free(&out);
        fixture_free(&f);
    }
}

void values_relate(const char *source, ValuesRelation expected) {
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture f = fixture_new(source, way);
        InstRef a = fixture_inst(&f, "%a");
        Fact b = facts_of(f.module, fixture_inst(&f, "%b"));
        ValuesRelation found = b.redundant_with == a ? VALUES_REDUNDANT
                               : b.number && b.number == facts_of(f.module, a).number
                                   ? VALUES_EQUAL
                                   : VALUES_APART;
        ck_assert_msg(found == expected, "%d, not %d, in:\n%s", found, expected, source);
        fixture_free(&f);
    }
}
