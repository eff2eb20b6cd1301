/* Modules for tests, from source text in which "$0" marks a cursor. */
#pragma once
#include "analysis/flow/module.h"

/* A valid compute shader around `annotations`, `globals` and the `body` of its first block. */
#define IN_MODULE(annotations, globals, body)                                                      \
    "OpCapability Shader\n"                                                                        \
    "%glsl = OpExtInstImport \"GLSL.std.450\"\n"                                                   \
    "OpMemoryModel Logical GLSL450\n"                                                              \
    "OpEntryPoint GLCompute %main \"main\"\n"                                                      \
    "OpExecutionMode %main LocalSize 1 1 1\n" annotations "%void = OpTypeVoid\n"                   \
    "%fn = OpTypeFunction %void\n"                                                                 \
    "%bool = OpTypeBool\n"                                                                         \
    "%int = OpTypeInt 32 1\n"                                                                      \
    "%uint = OpTypeInt 32 0\n"                                                                     \
    "%float = OpTypeFloat 32\n"                                                                    \
    "%vec3 = OpTypeVector %float 3\n"                                                              \
    "%ptr_int = OpTypePointer Function %int\n"                                                     \
    "%true = OpConstantTrue %bool\n"                                                               \
    "%false = OpConstantFalse %bool\n"                                                             \
    "%int_0 = OpConstant %int 0\n"                                                                 \
    "%int_1 = OpConstant %int 1\n"                                                                 \
    "%int_2 = OpConstant %int 2\n"                                                                 \
    "%int_3 = OpConstant %int 3\n"                                                                 \
    "%int_4 = OpConstant %int 4\n"                                                                 \
    "%float_0 = OpConstant %float 0\n"                                                             \
    "%float_1 = OpConstant %float 1\n"                                                             \
    "%float_2 = OpConstant %float 2\n" globals "%main = OpFunction %void None %fn\n"               \
    "%entry = OpLabel\n" body "OpReturn\n"                                                         \
    "OpFunctionEnd\n"
/* An id of which nothing is known, though it is one value. Each use of an OpUndef may differ. */
#define UNKNOWN(id, type) id " = OpFunctionCall " type " %unknown\n"
#define IN_MAIN(body) IN_MODULE("", "", body)

typedef struct Fixture {
    Module *module;
    const Ir *ir;
    uint32_t cursor;
    Arena arena; /* for the test's own use */
} Fixture;

/* The same module comes of opening the text and of typing it in; test both ways. */
typedef enum { FIXTURE_OPENED, FIXTURE_TYPED, FIXTURE_WAYS } FixtureWay;

Fixture fixture_new(const char *source, FixtureWay way);
void fixture_free(Fixture *fixture);
/* The definition of an id such as "%sum". Fails the test if there is none. */
InstRef fixture_inst(const Fixture *fixture, const char *id);
/* Replaces the first occurrence of `old`. Fails the test if there is none. */
void fixture_replace(Fixture *fixture, const char *old, const char *replacement);
