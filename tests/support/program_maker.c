#include "tests/support/program_maker.h"

#include "analysis/base/memory.h"

enum { FUNCTIONS = 4, VARIABLES = 11, MAX_NESTING = 3, BIG_LOOP_STATEMENTS = 150 };

typedef struct Maker {
    Builder *out;
    Random *random;
    unsigned ids, block, function;
} Maker;

#define PICK(maker, names) (names)[random_below((maker)->random, COUNT_OF(names))]

static const char *const constants[] = {"c0", "c1", "c1", "c2", "c3", "spec", "derived"};

static unsigned variable(Maker *m) {
    return m->function * VARIABLES + random_below(m->random, VARIABLES);
}

static const char *const functions[FUNCTIONS] = {"main", "other", "third", "last"};
static const char *const globals[] = {"input", "private", "shared", "shared", "output"};

/* Of a later function. Its two pointers may be one. */
static void call(Maker *m, unsigned id) {
    unsigned callee = m->function + 1 + random_below(m->random, FUNCTIONS - 1 - m->function);
    unsigned first = variable(m), second = random_below(m->random, 4) ? variable(m) : first;
    builder_format(m->out, "%%%u = OpFunctionCall %%int %%%s %%v%u %%v%u %%%s\n", id,
                   functions[callee], first, second, PICK(m, constants));
}

static unsigned leaf(Maker *m) {
    unsigned id = ++m->ids, kind = random_below(m->random, 12);
    if (kind == 11 && m->function + 1 < FUNCTIONS)
        call(m, id);
    else if (kind == 10 && m->function)
        builder_format(m->out, "%%%u = OpCopyObject %%int %%given%u\n", id, m->function);
    else if (kind < 5)
        builder_format(m->out, "%%%u = OpLoad %%int %%v%u\n", id, variable(m));
    else if (kind < 8)
        builder_format(m->out, "%%%u = OpCopyObject %%int %%%s\n", id, PICK(m, constants));
    else
        builder_format(m->out, "%%%u = OpLoad %%int %%%s\n", id, PICK(m, globals));
    return id;
}

static unsigned element(Maker *m) {
    unsigned id = ++m->ids;
    builder_format(m->out, "%%%u = OpAccessChain %%ptr %%table%u %%%s\n", id, m->function,
                   PICK(m, constants));
    return id;
}

static unsigned expression(Maker *m) {
    static const char *const opcodes[] = {"IAdd", "IMul", "ISub", "BitwiseAnd", "SDiv"};
    unsigned left = leaf(m), kind = random_below(m->random, 6);
    if (kind == 0) {
        unsigned pointer = element(m);
        builder_format(m->out, "%%%u = OpExtInst %%int %%glsl SAbs %%%u\n", ++m->ids, left);
        builder_format(m->out, "%%%u = OpLoad %%int %%%u\n", ++m->ids, pointer);
    } else if (kind > 2) {
        builder_format(m->out, "%%%u = Op%s %%int %%%u %%%s%s\n", ++m->ids, PICK(m, opcodes), left,
                       PICK(m, constants), random_below(m->random, 30) ? "" : " ; @assume 2");
    }
    return m->ids;
}

static void label(Maker *m, unsigned id) {
    builder_format(m->out, "%%%u = OpLabel\n", id);
    m->block = id;
}

static unsigned condition(Maker *m) {
    unsigned left = expression(m);
    builder_format(m->out, "%%%u = OpSLessThan %%bool %%%u %%%s\n", ++m->ids, left,
                   PICK(m, constants));
    return m->ids;
}

static void statements(Maker *m, unsigned count, unsigned nesting);

static void selection(Maker *m, unsigned nesting) {
    bool is_switch = !random_below(m->random, 3);
    unsigned choice = is_switch ? expression(m) : condition(m);
    unsigned arms[] = {++m->ids, ++m->ids}, merge = ++m->ids, values[2], ends[2];
    builder_format(m->out, "OpSelectionMerge %%%u None\n", merge);
    builder_format(
        m->out, is_switch ? "OpSwitch %%%u %%%u 1 %%%u\n" : "OpBranchConditional %%%u %%%u %%%u\n",
        choice, arms[0], arms[1]);
    for (unsigned i = 0; i < 2; i++) {
        label(m, arms[i]);
        statements(m, random_below(m->random, 3), nesting + 1);
        values[i] = expression(m);
        ends[i] = m->block;
        builder_format(m->out, "OpBranch %%%u\n", merge);
    }
    label(m, merge);
    builder_format(m->out, "%%%u = OpPhi %%int %%%u %%%u %%%u %%%u\n", ++m->ids, values[0], ends[0],
                   values[1], ends[1]);
    builder_format(m->out, "OpStore %%v%u %%%u\n", variable(m), m->ids);
}

static void loop(Maker *m, unsigned count, unsigned nesting) {
    unsigned header = ++m->ids, body = ++m->ids, latch = ++m->ids, merge = ++m->ids;
    unsigned counter = ++m->ids, next = ++m->ids, test = ++m->ids, before = m->block;
    builder_format(m->out, "OpBranch %%%u\n", header);
    label(m, header);
    builder_format(m->out, "%%%u = OpPhi %%int %%c0 %%%u %%%u %%%u\n", counter, before, next,
                   latch);
    builder_format(m->out, "%%%u = OpSLessThan %%bool %%%u %%%s\n", test, counter,
                   count > 3 ? "c3" : PICK(m, constants));
    builder_format(m->out, "OpLoopMerge %%%u %%%u None\nOpBranchConditional %%%u %%%u %%%u\n",
                   merge, latch, test, body, merge);
    label(m, body);
    statements(m, count, nesting + 1);
    builder_format(m->out, "OpBranch %%%u\n", latch);
    label(m, latch);
    builder_format(m->out, "%%%u = OpIAdd %%int %%%u %%c1\nOpBranch %%%u\n", next, counter, header);
    label(m, merge);
    builder_format(m->out, "OpStore %%v%u %%%u\n", variable(m), counter);
}

static void statements(Maker *m, unsigned count, unsigned nesting) {
    for (unsigned i = 0; i < count; i++) {
        unsigned kind = random_below(m->random, nesting < MAX_NESTING ? 10 : 6);
        if (kind > 7) {
            loop(m, 1 + random_below(m->random, 3), nesting);
        } else if (kind > 5) {
            selection(m, nesting);
        } else {
            unsigned value = expression(m);
            if (kind == 1)
                builder_format(m->out, "OpStore %%%s %%%u\n",
                               random_below(m->random, 4) ? "shared" : "output", value);
            else if (kind)
                builder_format(m->out, "OpStore %%v%u %%%u\n", variable(m), value);
            else
                builder_format(m->out, "OpStore %%%u %%%u\n", element(m), value);
        }
    }
}

static void function(Maker *m, bool big_loop) {
    builder_format(m->out, "%%%s = OpFunction %s\n", functions[m->function],
                   m->function ? "%int None %takes" : "%void None %fn");
    unsigned parameters = m->function ? 2 : 0;
    for (unsigned i = 0; i < parameters; i++)
        builder_format(m->out, "%%v%u = OpFunctionParameter %%ptr\n", m->function * VARIABLES + i);
    if (m->function)
        builder_format(m->out, "%%given%u = OpFunctionParameter %%int\n", m->function);
    label(m, ++m->ids);
    for (unsigned i = parameters; i < VARIABLES; i++)
        builder_format(m->out, "%%v%u = OpVariable %%ptr Function%s\n", m->function * VARIABLES + i,
                       i % 4 ? " %c1" : "");
    builder_format(m->out, "%%table%u = OpVariable %%ptr_row Function %%zeros\n", m->function);
    statements(m, 3, m->function ? MAX_NESTING - 1 : 0);
    if (big_loop)
        loop(m, BIG_LOOP_STATEMENTS, 0);
    if (m->function + 1 < FUNCTIONS)
        call(m, ++m->ids);
    statements(m, 2, m->function ? MAX_NESTING : 0);
    if (m->function)
        builder_format(m->out, "OpReturnValue %%%u\nOpFunctionEnd\n", expression(m));
    else
        builder_text(m->out, "OpReturn\nOpFunctionEnd\n");
    m->function++;
}

void program_make(Builder *out, Random *random, bool big_loop) {
    builder_text(out, "OpCapability Shader\n"
                      "%glsl = OpExtInstImport \"GLSL.std.450\"\n"
                      "OpMemoryModel Logical GLSL450\n"
                      "OpEntryPoint Vertex %main \"main\" %input %output\n"
                      "%file = OpString \"two\nlines\"\n"
                      "OpName %main \"main\"\n"
                      "OpName %input \"given\"\n"
                      "OpDecorate %9 RelaxedPrecision\n"
                      "OpDecorate %group NonUniform\n"
                      "%group = OpDecorationGroup\n"
                      "OpGroupDecorate %group %11 %12\n"
                      "%void = OpTypeVoid\n"
                      "%fn = OpTypeFunction %void\n"
                      "%bool = OpTypeBool\n"
                      "%int = OpTypeInt 32 1\n"
                      "%c0 = OpConstant %int 0\n"
                      "%c1 = OpConstant %int 1\n"
                      "%c2 = OpConstant %int 2\n"
                      "%c3 = OpConstant %int 3\n"
                      "%c4 = OpConstant %int 4\n"
                      "%spec = OpSpecConstant %int 1\n"
                      "%derived = OpSpecConstantOp %int IAdd %spec %c1\n"
                      "%row = OpTypeArray %int %c4\n"
                      "%zeros = OpConstantNull %row\n"
                      "%ptr = OpTypePointer Function %int\n"
                      "%takes = OpTypeFunction %int %ptr %ptr %int\n"
                      "%ptr_row = OpTypePointer Function %row\n"
                      "%ptr_in = OpTypePointer Input %int\n"
                      "%ptr_private = OpTypePointer Private %int\n"
                      "%input = OpVariable %ptr_in Input\n"
                      "%private = OpVariable %ptr_private Private %c2\n"
                      "%shared = OpVariable %ptr_private Private %c1\n"
                      "%ptr_out = OpTypePointer Output %int\n"
                      "%output = OpVariable %ptr_out Output\n");
    Maker maker = {.out = out, .random = random};
    while (maker.function < FUNCTIONS)
        function(&maker, big_loop && !maker.function);
}
