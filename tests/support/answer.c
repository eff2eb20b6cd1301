#include "tests/support/answer.h"

#include <check.h>

void answer_check(Answer *answer, const char *source, const char *expected) {
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture fixture = fixture_new(source, way);
        Builder out = {0};
        answer(&fixture, &out);
        Str text = builder_finish(&out, &fixture.arena);
        if (text.length == strlen(expected) + 1 && strchr(" \n", text.data[text.length - 1]))
            text.length--;
        ck_assert_msg(str_equal(text, str_of(expected)), "%s:\n%.*s\nexpected:\n%s",
                      way == FIXTURE_TYPED ? "typed" : "opened", STR_ARG(text), expected);
        fixture_free(&fixture);
    }
}
