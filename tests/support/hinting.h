/* Checks the hints of one instruction. */
#pragma once
#include "analysis/ide/hints/hint.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

/* The instruction at the cursor, with its hints in braces. */
static inline void check_with(HintOptions options, const char *source, const char *expected) {
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture fixture = fixture_new(source, way);
        Reader reader = reader_open(fixture.module);
        Span rest = ir_span(fixture.ir, ir_at_offset(fixture.ir, fixture.cursor));
        Hints hints = {0};
        hints_in(&reader, rest, &options, &hints);
        Builder shown = {0};
        ARRAY_EACH (hint, hints) {
            text_append(fixture.ir->text, (Span){rest.start, hint->offset}, &shown);
            builder_format(&shown, "{%.*s}", STR_ARG(hint->label));
            rest.start = hint->offset;
        }
        text_append(fixture.ir->text, rest, &shown);
        ck_assert_str_eq(shown.data, expected);
        builder_free(&shown);
        array_free(&hints);
        reader_close(&reader);
        fixture_free(&fixture);
    }
}

static inline void check(const char *source, const char *expected) {
    check_with(HINT_DEFAULTS, source, expected);
}

/* For hints at the end of one instruction, which follows `before`. */
#define CHECK_END(module, before, inst, hints) check(module(before "$0" inst "\n"), inst hints)
