#include "analysis/flow/facts.h"
#include "tests/support/fixture.h"
#include "tests/support/suite.h"

static const char source[] =
    IN_MODULE("",
              "%many = OpConstant %uint 4000000000\n"
              "%huge = OpTypeArray %vec3 %many\n"
              "%huger = OpTypeArray %huge %many\n"
              "%mixed = OpTypeStruct %bool %vec3 %int\n"
              "%twin = OpTypeStruct %bool %vec3 %int\n"
              "%nothing = OpConstantNull %huger\n"
              "%null = OpConstantNull %vec3\n"
              "%zeros = OpConstantComposite %vec3 %float_0 %float_0 %float_0\n"
              "%record = OpConstantComposite %mixed %true %null %int_3\n",
              "%far = OpCompositeExtract %float %nothing 3999999999 7 2\n"
              "%same = OpCompositeInsert %huger %float_0 %nothing 1 2 0\n"
              "%changed = OpCompositeInsert %huger %float_1 %nothing 1 2 0\n"
              "%copy = OpCopyLogical %twin %record\n");

static const Value *value_named(const Fixture *fixture, const char *id) {
    return facts_of(fixture->module, fixture_inst(fixture, id)).value;
}

static const Value *parse(Fixture *fixture, const char *type, const char *text, Assumes assumes) {
    const Type *declared = type_declared(fixture->ir, ir_find_id(fixture->ir, str_of(type)));
    return value_parse(&fixture->arena, declared, str_of(text), assumes);
}

static void check_text(const Value *value, const char *expected) {
    Builder text = {0};
    value_write(&text, value, 5);
    ck_assert_str_eq(text.data, expected);
    builder_free(&text);
}

START_TEST(a_huge_null_array_is_never_expanded) {
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture fixture = fixture_new(source, way);
        const Value *nothing = value_named(&fixture, "%nothing");
        ValueScalar scalars[VALUE_MAX_SCALARS];
        ck_assert(!value_flatten(nothing, scalars));
        check_text(nothing, "(((0.0, 0.0, 0.0), (0.0, 0.0, …)))");
        check_text(value_named(&fixture, "%far"), "0.0");
        ck_assert(value_equal(value_named(&fixture, "%same"), nothing));
        ck_assert_ptr_null(value_named(&fixture, "%changed"));
        check_text(value_named(&fixture, "%copy"), "(true, (0.0, 0.0, 0.0), 3)");
        fixture_free(&fixture);
    }
}
END_TEST

START_TEST(forms_of_one_value_are_equal) {
    Fixture fixture = fixture_new(source, FIXTURE_OPENED);
    const Value *null = value_named(&fixture, "%null");
    const Value *forms[] = {
        parse(&fixture, "%vec3", "0,0,0", ASSUMES_PINNED),
        value_repeated(&fixture.arena, null->type, value_named(&fixture, "%float_0")),
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        ck_assert(value_equal(null, forms[i]));
        ck_assert_uint_eq(value_hash(null), value_hash(forms[i]));
    }
    ck_assert(!value_equal(null, parse(&fixture, "%vec3", "0,-0.0,0", 0)));
    fixture_free(&fixture);
}
END_TEST

START_TEST(every_part_of_an_array_is_hashed) {
    Fixture fixture = fixture_new(source, FIXTURE_OPENED);
    const Value *one = value_named(&fixture, "%int_1"), *parts[VALUE_MAX_PARTS];
    for (uint32_t count = 1; count <= VALUE_MAX_PARTS; count++) {
        const Type array = {.kind = TYPE_ARRAY, .count = count, .element = one->type};
        uint32_t hash = value_hash(value_repeated(&fixture.arena, &array, one));
        parts[count - 1] = value_named(&fixture, "%int_2");
        ck_assert_uint_ne(value_hash(value_list(&fixture.arena, &array, parts, count)), hash);
        parts[count - 1] = one;
        ck_assert_uint_eq(value_hash(value_list(&fixture.arena, &array, parts, count)), hash);
    }
    fixture_free(&fixture);
}
END_TEST

START_TEST(a_meet_keeps_common_parts_and_both_reasons) {
    Fixture fixture = fixture_new(source, FIXTURE_OPENED);
    const Value *met = value_meet(&fixture.arena, value_named(&fixture, "%record"),
                                  parse(&fixture, "%mixed", "false, 0, 1, 0, 3", ASSUMES_PINNED));
    check_text(met, "(?, (0.0, ?, 0.0), 3)");
    ck_assert(!met->complete);
    ck_assert_uint_eq(value_part(&fixture.arena, met, 2)->assumes, ASSUMES_PINNED);
    fixture_free(&fixture);
}
END_TEST

START_TEST(assumed_values_must_fit_their_type) {
    Fixture fixture = fixture_new(source, FIXTURE_OPENED);
    check_text(parse(&fixture, "%mixed", "(true, (1, 2, 3), -4)", 0),
               "(true, (1.0, 2.0, 3.0), -4)");
    const char *const misfits[][2] = {
        {"%vec3", "1,2"},  {"%vec3", "1,2,3,"}, {"%vec3", "1,,3"}, {"%int", "1.5"},
        {"%uint", "-1"},   {"%bool", "1"},      {"%int", ""},      {"%huger", "0"},
        {"%ptr_int", "0"}, {"%void", "0"},
    };
    for (size_t i = 0; i < COUNT_OF(misfits); i++)
        ck_assert_ptr_null(parse(&fixture, misfits[i][0], misfits[i][1], 0));
    fixture_free(&fixture);
}
END_TEST

START_TEST(reasons_have_categories_and_sentences) {
    const char *names[ASSUMES_CATEGORY_COUNT];
    Assumes assumes = ASSUMES_DENORMAL | ASSUMES_TIE | ASSUMES_PINNED;
    ck_assert_uint_eq(assumes_names(assumes, names), 2);
    ck_assert_str_eq(names[0], "device");
    ck_assert_str_eq(names[1], "pinned");
    for (Assumes reason = 1; reason <= ASSUMES_REMAINDER; reason <<= 1) {
        Builder text = {0};
        assumes_explain(&text, reason);
        ck_assert_uint_gt(text.length, 0);
        builder_free(&text);
    }
}
END_TEST

SUITE("value", a_huge_null_array_is_never_expanded, forms_of_one_value_are_equal,
      every_part_of_an_array_is_hashed, a_meet_keeps_common_parts_and_both_reasons,
      assumed_values_must_fit_their_type, reasons_have_categories_and_sentences)
