/* Short descriptions. Each appends one line of bounded length that is safe to show as it is. */
#pragma once
#include "analysis/flow/facts.h"

/* The instruction as written, without comments. */
void describe_inst(Builder *out, const Ir *ir, InstRef inst);
/* The same for a part of one instruction. */
void describe_words(Builder *out, const Ir *ir, Span span);
/* What an id is: "int = 7" for a constant, "vec4" for a type or a value of it, "float(int, vec2)"
 * for a function, "label", or nothing for an undefined id. Never runs a function's sweep. */
void describe_id(Builder *out, Module *module, IdRef id);
/* The id's OpName if it has one, and else the id with its '%'. */
void describe_name(Builder *out, const Ir *ir, IdRef id);
/* The name of a type, cut after `most` bytes. */
void describe_type(Builder *out, const Ir *ir, IdRef id, size_t most);
/* "= 7", "≈ 0.5" or "= 96 (spec default)". */
void describe_value(Builder *out, const Value *value, uint32_t most_scalars);
/* What that puts before the value, and what after it. */
void describe_mark(Builder *out, Assumes assumes);
void describe_basis(Builder *out, Assumes assumes);
/* "1 use" or "2 uses". */
void describe_count(Builder *out, uint64_t count, const char *noun);
