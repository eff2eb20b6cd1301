#include "server/core/running/run_json.h"

#include "analysis/syntax/number_float.h"

#include <math.h>

/* A template shows this many elements of an array, and this many scalars in all. */
enum { MAX_SHOWN_ELEMENTS = 16, MAX_SHOWN_SCALARS = 1 << 16 };

typedef struct JsonText {
    Builder *out;
    bool is_template;
    unsigned depth;
    uint32_t scalars;
} JsonText;

static void write_string(JsonText *json, Str text) {
    Writer string = {0};
    writer_string(&string, NULL, text.data, text.length);
    builder_add(json->out, builder_view(&string.bytes));
    builder_free(&string.bytes);
}

static void new_line(JsonText *json) {
    if (json->is_template)
        builder_format(json->out, "\n%*s", (int)(2 * json->depth), "");
}

static void open_with(JsonText *json, char bracket) {
    builder_char(json->out, bracket);
    json->depth++;
}

static void start_item(JsonText *json, uint32_t index, bool on_own_line) {
    builder_text(json->out, !index ? "" : json->is_template && !on_own_line ? ", " : ",");
    if (on_own_line)
        new_line(json);
}

static void start_member(JsonText *json, uint32_t index, Str name) {
    start_item(json, index, true);
    write_string(json, name);
    builder_text(json->out, json->is_template ? ": " : ":");
}

static void close_with(JsonText *json, char bracket, bool on_own_line) {
    json->depth--;
    if (on_own_line)
        new_line(json);
    builder_char(json->out, bracket);
}

static void write_datum(JsonText *json, const Datum *datum) {
    bool is_record = datum->kind == DATUM_RECORD;
    if (datum->kind == DATUM_TEXT) {
        if (datum->text.data[strspn(datum->text.data, "0123456789.e+-")])
            write_string(json, datum->text);
        else
            builder_add(json->out, datum->text);
        return;
    }
    open_with(json, is_record ? '{' : '[');
    for (uint32_t i = 0; i < datum->count; i++) {
        if (is_record)
            start_member(json, i, datum->items[i].name);
        else
            start_item(json, i, false);
        write_datum(json, &datum->items[i]);
    }
    close_with(json, is_record ? '}' : ']', is_record);
}

/* What is undefined is null, and what JSON has no number for is a string. */
static void write_leaf(JsonText *json, RunValue value) {
    RunScalar scalar = run_value_scalar(value);
    RunValueKind kind = run_value_kind(value);
    Arena arena = {0};
    Builder text = {0};
    run_value_write(&text, value, 1);
    json->scalars++;
    if (json->is_template && kind >= RUN_IMAGE && kind <= RUN_SAMPLED_IMAGE)
        write_datum(json, (Datum[]){run_image_properties(&arena, value)});
    else if (scalar.state != SCALAR_DEFINED || (kind == RUN_POINTER && !scalar.bits))
        builder_text(json->out, "null");
    else if (kind == RUN_POINTER ||
             (kind == RUN_FLOAT && !isfinite(number_to_double(scalar.format, scalar.bits))))
        write_string(json, builder_view(&text));
    else
        builder_add(json->out, builder_view(&text));
    builder_free(&text);
    arena_free(&arena);
}

static void write_value(JsonText *json, RunValue value);

static void write_elements(JsonText *json, RunValue value, uint32_t count) {
    bool is_tall = run_value_kind(run_value_part(value, 0)) > RUN_VECTOR;
    open_with(json, '[');
    for (uint32_t i = 0; i < count; i++) {
        start_item(json, i, is_tall);
        write_value(json, run_value_part(value, i));
    }
    close_with(json, ']', is_tall);
}

static void write_value(JsonText *json, RunValue value) {
    RunValueKind kind = run_value_kind(value);
    uint32_t count = run_value_count(value);
    bool is_array = kind == RUN_ARRAY || kind == RUN_RUNTIME_ARRAY;
    if (json->is_template && json->scalars > MAX_SHOWN_SCALARS && (is_array || kind == RUN_STRUCT))
        count = 0;
    if (kind == RUN_STRUCT) {
        open_with(json, '{');
        for (uint32_t i = 0; i < count; i++) {
            start_member(json, i, run_value_part_name(value, i));
            write_value(json, run_value_part(value, i));
        }
        close_with(json, '}', count);
        json->scalars++;
    } else if (json->is_template && kind == RUN_RUNTIME_ARRAY) {
        open_with(json, '{');
        start_member(json, 0, STR("length"));
        builder_number(json->out, run_value_count(value));
        start_member(json, 1, STR("first"));
        write_elements(json, value, count != 0);
        close_with(json, '}', true);
    } else if (kind >= RUN_VECTOR && kind <= RUN_RUNTIME_ARRAY) {
        write_elements(json, value,
                       json->is_template && is_array && count > MAX_SHOWN_ELEMENTS
                           ? MAX_SHOWN_ELEMENTS
                           : count);
    } else {
        write_leaf(json, value);
    }
}

static void write_places(JsonText *json, RunPlaces places) {
    open_with(json, '{');
    for (uint32_t i = 0; i < places.count; i++) {
        start_member(json, i, places.items[i].name);
        write_value(json, places.items[i].value);
    }
    close_with(json, '}', places.count);
}

static void write_findings(Writer *out, const Ir *ir, RunFindings findings) {
    writer_array(out, "findings");
    ARRAY_EACH (finding, findings) {
        writer_object(out, NULL);
        writer_text(out, "code", finding->code);
        writer_number(out, "line", ir_line_number(ir, finding->inst));
        writer_number(out, "invocation", finding->invocation);
        writer_string(out, "message", finding->message.data, finding->message.length);
        if (finding->other) {
            writer_object(out, "other");
            writer_number(out, "line", ir_line_number(ir, finding->other));
            writer_number(out, "invocation", finding->other_invocation);
            writer_end_object(out);
        }
        writer_end_object(out);
    }
    writer_end_array(out);
}

void run_json_report(Writer *out, const Ir *ir, const Run *run) {
    Arena arena = {0};
    Writer outputs = {0};
    writer_object(out, NULL);
    writer_bool(out, "finished", run_state(run) == RUN_FINISHED);
    writer_number(out, "steps", run_steps(run));
    write_places(&(JsonText){.out = &outputs.bytes}, run_outputs(&arena, run));
    writer_nested(out, "outputs", &outputs);
    write_findings(out, ir, run_findings(run));
    writer_array(out, "prints");
    RunPrints prints = run_prints(run);
    ARRAY_EACH (print, prints) {
        writer_object(out, NULL);
        writer_number(out, "line", ir_line_number(ir, print->inst));
        writer_number(out, "invocation", print->invocation);
        writer_string(out, "text", print->text.data, print->text.length);
        writer_end_object(out);
    }
    writer_end_array(out);
    writer_bool(out, "discarded", run_is_discarded(run));
    writer_array(out, "zeroed");
    RunPlaces inputs = run_inputs(&arena, run);
    ARRAY_EACH (input, inputs)
        if (input->is_zeroed)
            writer_string(out, NULL, input->name.data, input->name.length);
    writer_end_array(out);
    writer_end_object(out);
    arena_free(&arena);
}

static void write_triple(JsonText *json, Str name, const uint32_t triple[3]) {
    start_member(json, 1, name);
    builder_format(json->out, "[%u, %u, %u]", triple[0], triple[1], triple[2]);
}

void run_json_template(Builder *out, const Run *run) {
    Arena arena = {0};
    JsonText json = {.out = out, .is_template = true};
    RunDispatch dispatch = run_dispatch(run);
    open_with(&json, '{');
    start_member(&json, 0, STR("entry"));
    write_string(&json, run_entry_name(run));
    if (dispatch.model != SpvExecutionModelFragment)
        write_triple(&json, STR("groups"), dispatch.groups);
    if (dispatch.model == SpvExecutionModelKernel)
        write_triple(&json, STR("workgroupSize"), dispatch.workgroup_size);
    start_member(&json, 1, STR("subgroupSize"));
    builder_number(out, dispatch.subgroup_size);
    start_member(&json, 1, STR("values"));
    write_places(&json, run_inputs(&arena, run));
    close_with(&json, '}', true);
    builder_char(out, '\n');
    arena_free(&arena);
}
