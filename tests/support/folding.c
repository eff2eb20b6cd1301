#include "tests/support/folding.h"

#include "analysis/flow/facts.h"
#include "tests/support/fixture.h"

#include <check.h>

/* Removes and returns what precedes the first of `stops`. */
static Str take_until(const char **text, const char *stops) {
    Str word = {*text, strcspn(*text, stops)};
    *text += word.length + ((*text)[word.length] != 0);
    return word;
}

typedef struct Source {
    Builder globals, operands;
    unsigned constants;
} Source;

/* Of a vector or a matrix; empty for a scalar. */
static Str element_of(Str type, unsigned *count) {
    size_t end = type.length;
    while (end && type.data[end - 1] != 'x')
        end--;
    *count = end ? (unsigned)(type.data[end] - '0') : 0;
    return str_slice(type, 0, end ? end - 1 : 0);
}

static void declare(Source *source, Str type) {
    Builder line = {0};
    builder_format(&line, "\n%%%.*s = ", STR_ARG(type));
    bool is_new = !strstr(source->globals.data, line.data);
    const char *joint = memchr(type.data, '_', type.length);
    unsigned count;
    Str element = element_of(type, &count), width = str_slice(type, 1, type.length);
    if (joint) {
        size_t at = (size_t)(joint - type.data);
        Str first = str_slice(type, 0, at), second = str_slice(type, at + 1, type.length);
        declare(source, first);
        declare(source, second);
        builder_format(&line, "OpTypeStruct %%%.*s %%%.*s", STR_ARG(first), STR_ARG(second));
    } else if (count) {
        declare(source, element);
        builder_format(&line, "OpType%s %%%.*s %u",
                       memchr(element.data, 'x', element.length) ? "Matrix" : "Vector",
                       STR_ARG(element), count);
    } else if (type.data[0] == 'b') {
        builder_text(&line, "OpTypeBool");
    } else if (type.data[0] == 'f') {
        builder_format(&line, "OpTypeFloat %.*s", STR_ARG(width));
    } else {
        builder_format(&line, "OpTypeInt %.*s %d", STR_ARG(width), type.data[0] == 'i');
    }
    if (is_new)
        builder_add(&source->globals, builder_view(&line));
    builder_free(&line);
}

/* Declares a constant from the next scalars of `text`, and appends its id to `out`. */
static void add_constant(Source *source, Str type, const char **text, Builder *out) {
    unsigned count;
    Str element = element_of(type, &count), literal = count ? STR("") : take_until(text, ", ");
    Builder operands = {0};
    for (unsigned i = 0; i < count; i++)
        add_constant(source, element, text, &operands);
    const char *opcode = count                              ? "OpConstantComposite"
                         : str_equal(literal, STR("?"))     ? "OpUndef"
                         : str_equal(literal, STR("true"))  ? "OpConstantTrue"
                         : str_equal(literal, STR("false")) ? "OpConstantFalse"
                                                            : "OpConstant";
    builder_format(&source->globals, "\n%%c%u = %s %%%.*s ", source->constants, opcode,
                   STR_ARG(type));
    builder_add(&source->globals, strcmp(opcode, "OpConstant") ? builder_view(&operands) : literal);
    builder_format(out, " %%c%u", source->constants++);
    builder_free(&operands);
}

static void write_module(Builder *out, const char *preamble, const char *instruction) {
    Source source = {0};
    builder_format(&source.globals, "\n%s", preamble);
    Str opcode = take_until(&instruction, " "), type = take_until(&instruction, " ");
    declare(&source, type);
    while (*instruction) {
        Str word = take_until(&instruction, ": ");
        if (word.data[word.length] == ':') {
            declare(&source, word);
            add_constant(&source, word, &instruction, &source.operands);
        } else {
            builder_format(&source.operands, " %.*s", STR_ARG(word));
        }
    }
    builder_format(out,
                   "%%glsl = OpExtInstImport \"GLSL.std.450\"\n"
                   "%%cl = OpExtInstImport \"OpenCL.std\"\n"
                   "OpEntryPoint GLCompute %%main \"main\"%s\n"
                   "%%void = OpTypeVoid\n%%fn = OpTypeFunction %%void\n"
                   "%%main = OpFunction %%void None %%fn\n%%entry = OpLabel\n",
                   source.globals.data);
    const char *name = opcode.data;
    Str set = take_until(&name, ". ");
    if (set.length < opcode.length)
        builder_format(out, "%%r = OpExtInst %%%.*s %%%.*s %.*s", STR_ARG(type), STR_ARG(set),
                       (int)strcspn(name, " "), name);
    else
        builder_format(out, "%%r = %.*s %%%.*s", STR_ARG(opcode), STR_ARG(type));
    builder_format(out, "%s\nOpReturn\nOpFunctionEnd\n", source.operands.data);
    builder_free(&source.globals);
    builder_free(&source.operands);
}

static void write_reasons(Builder *out, Assumes assumes) {
    static const struct {
        Assumes reason;
        const char *name;
    } names[] = {
        {ASSUMES_SPEC_DEFAULTS, "spec"},
        {ASSUMES_ANY_FAST_MATH, "fast-math"},
        {ASSUMES_DEVICE, "device"},
        {ASSUMES_NEGATIVE_REMAINDER, "negative"},
        {ASSUMES_DENORMAL, "denormal"},
        {ASSUMES_NAN_BITS, "nan"},
        {ASSUMES_NAN_OPERAND, "operand"},
        {ASSUMES_ZERO_SIGN, "zero"},
        {ASSUMES_TIE, "tie"},
        {ASSUMES_FLOAT_RANGE, "range"},
        {ASSUMES_PRECISION, "precision"},
        {ASSUMES_DIVISION, "division"},
        {ASSUMES_MATH_FUNCTION, "function"},
        {ASSUMES_EVALUATION_ORDER, "order"},
        {ASSUMES_RELAXED, "relaxed"},
        {ASSUMES_LAST_BIT, "last-bit"},
        {ASSUMES_DEFINED, "defined"},
        {ASSUMES_ROUNDING, "rounding"},
        {ASSUMES_REARRANGED, "rearranged"},
        {ASSUMES_SPECIAL_FLOATS, "special"},
        {ASSUMES_OPEN_ZERO, "open-zero"},
        {ASSUMES_REMAINDER, "remainder"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (assumes & names[i].reason)
            builder_format(out, " ~%s", names[i].name);
}

void folding_check(const char *preamble, const FoldCase *cases, size_t count) {
    Builder faults = {0};
    for (size_t i = 0; i < count; i++) {
        Builder text = {0}, found = {0};
        write_module(&text, preamble, cases[i].instruction);
        Fixture fixture = fixture_new(text.data, FIXTURE_OPENED);
        InstRef inst = fixture_inst(&fixture, "%r");
        ck_assert_msg(!(ir_inst(fixture.ir, inst)->flags & INST_OPAQUE), "%s", text.data);
        Fact fact = facts_of(fixture.module, inst);
        if (fact.undefined)
            builder_format(&found, "undefined: %s", fact.undefined->reason);
        else
            value_write(&found, fact.value, 32);
        write_reasons(&found, fact.undefined ? fact.undefined->assumes
                              : fact.value   ? fact.value->assumes
                                             : 0);
        if (strcmp(found.data, cases[i].expected) != 0)
            builder_format(&faults, "\n%s is %s, not %s", cases[i].instruction, found.data,
                           cases[i].expected);
        fixture_free(&fixture);
        builder_free(&found);
        builder_free(&text);
    }
    ck_assert_msg(!faults.length, "%s", faults.data);
}
