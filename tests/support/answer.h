/* Compares what a feature answers, as text, for a source that is opened and one that is typed. */
#pragma once
#include "tests/support/fixture.h"

typedef void Answer(Fixture *fixture, Builder *out);

/* One space or line end at the end of the answer is ignored, unless `expected` has it too. */
void answer_check(Answer *answer, const char *source, const char *expected);
