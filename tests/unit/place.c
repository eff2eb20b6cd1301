#include "analysis/ir/place.h"

#include "tests/support/fixture.h"
#include "tests/support/suite.h"

static const char source[] = IN_MODULE(
    "OpName %1 \"scene\"\nOpName %2 \"\"\nOpName %4 \"twin\"\nOpName %5 \"twin\"\n"
    "OpName %6 \"total\"\nOpName %7 \"COUNT\"\n"
    "OpMemberName %Lamp 0 \"color\"\nOpMemberName %Scene 0 \"lights\"\n"
    "OpMemberName %Data 0 \"numbers\"\nOpDecorate %3 BuiltIn GlobalInvocationId\n"
    "OpDecorate %2 DescriptorSet 0\nOpDecorate %2 Binding 1\n",
    "%Lamp = OpTypeStruct %vec3 %float\n%lamps = OpTypeArray %Lamp %int_4\n"
    "%Scene = OpTypeStruct %lamps\n%ptr_scene = OpTypePointer Uniform %Scene\n"
    "%ints = OpTypeRuntimeArray %int\n%Data = OpTypeStruct %ints\n"
    "%ptr_data = OpTypePointer StorageBuffer %Data\n%uvec3 = OpTypeVector %uint 3\n"
    "%ptr_id = OpTypePointer Input %uvec3\n%ptr_private = OpTypePointer Private %int\n"
    "%ptr_lamp = OpTypePointer Uniform %Lamp\n"
    "%1 = OpVariable %ptr_scene Uniform\n%2 = OpVariable %ptr_data StorageBuffer\n"
    "%3 = OpVariable %ptr_id Input\n%4 = OpVariable %ptr_private Private\n"
    "%5 = OpVariable %ptr_private Private\n%7 = OpSpecConstant %int 3\n",
    "%6 = OpVariable %ptr_int Function\n%lamp = OpAccessChain %ptr_lamp %1 %int_0 %int_3\n"
    "%amount = OpLoad %Lamp %lamp\n");

static const struct {
    const char *text, *answer;
} cases[] = {
    {"scene.lights[2].color.g", "%1 0 2 0 1 float in scene.lights[2].color.y"},
    {"%1.lights[0]._1", "%1 0 0 1 float in scene.lights[0]._1"},
    {"%lamp.color", "%1 0 3 0 vec3 in scene.lights[3].color"},
    {"numbers[70000]", "%2 0 70000 int in numbers[70000]"},
    {"set0_binding1.numbers[1]", "%2 0 1 int in numbers[1]"},
    {"gl_GlobalInvocationID", "%3 uvec3 in gl_GlobalInvocationID"},
    {"total", "%6 int in total"},
    {"COUNT", "%7 int is COUNT"},
    {"%amount[1]", "%amount 1 float is %amount._1"},
    {"scnee.lights", "no variable is named 'scnee'; did you mean 'scene'?"},
    {"amount", "no variable is named 'amount'; did you mean '%amount'?"},
    {"q\x1b",
     "no variable is named 'q?'; the choices are 'scene', 'numbers', 'gl_GlobalInvocationID', "
     "'twin', 'twin', 'COUNT'"},
    {"%amuont", "the file defines no id '%amuont'; did you mean '%amount'?"},
    {"twin", "'twin' names both '%4' and '%5'; write the id instead"},
    {"scene.lihgts", "'scene' (%Scene) has no member 'lihgts'; did you mean 'lights'?"},
    {"scene.lights.color",
     "'scene.lights' (%Lamp[4]) has no member 'color'; it needs an index first"},
    {"scene.lights[4]", "'scene.lights' (%Lamp[4]) has indices from 0 to 3"},
    {"scene.lights[i]", "the index 'i' is no number from 0 to 2147483647"},
    {"scene.lights[1", "'scene.lights[1' lacks a ']'"},
    {"scene.lights[1]x", "'.' or '[' must come before 'x'"},
    {"%3.w", "'%3' (uvec3) has no component 'w'"},
    {"%3.xy", "'%3' (uvec3) has no component 'xy'; name one component, or the whole vector"},
    {"total[0]", "'total' (int) has no elements"},
    {"%main", "'%main' has no value"},
    {"", "'' does not start with a name or an id"},
};

START_TEST(text_is_a_place_or_gets_a_message) {
    Fixture f = fixture_new(source, FIXTURE_OPENED);
    Places places = {.layouts = {.ir = f.ir}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Place place = place_parse(&f.arena, &places, 0, str_of(cases[i].text));
        Builder out = {0};
        builder_add(&out, place.id ? ir_id_name(f.ir, place.id) : place.problem);
        for (uint32_t at = 0; at < place.count; at++)
            builder_format(&out, " %u", place.indices[at]);
        if (place.id) {
            builder_char(&out, ' ');
            type_write(&out, f.ir, place.type->id);
            builder_text(&out, place.is_memory ? " in " : " is ");
            place_write(&out, &places.layouts, place);
        }
        ck_assert_str_eq(builder_finish(&out, &f.arena).data, cases[i].answer);
    }
    place_free(&places);
    fixture_free(&f);
}
END_TEST

SUITE("place", text_is_a_place_or_gets_a_message)
