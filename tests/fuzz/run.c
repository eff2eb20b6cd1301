/* Any bytes as a module and, after a form feed, as its inputs in JSON. Nothing checks the module
 * first. It runs twice, at once and in pieces, and both runs must report the same. */
#include "analysis/ide/traced.h"
#include "server/core/running/run_inputs.h"
#include "tests/fuzz/harness.h"
#include "tests/support/random.h"

enum { MAX_STEPS = 3000, MAX_SCALARS = 40 };

static void write_places(Builder *out, RunPlaces places) {
    ARRAY_EACH (place, places)
        run_value_write(out, place->value, MAX_SCALARS);
}

/* Looks at what a debugger would. */
static void inspect(Arena *arena, const Ir *ir, const Run *run) {
    Builder text = {0};
    RunDispatch dispatch = run_dispatch(run);
    InstList stack = run_stack(arena, run, dispatch.first + dispatch.count - 1);
    ARRAY_EACH (inst, stack)
        harness_require(run_executes(run, *inst), "an invocation stands at no instruction");
    for (IdRef id = 1; id < ir->ids.count; id++) {
        RunValue value = run_value_of(run, dispatch.next, id);
        run_value_write(&text, value, MAX_SCALARS);
        run_value_write(&text, run_value_pointee(value), MAX_SCALARS);
    }
    builder_free(&text);
}

static Str summary(Arena *arena, const Ir *ir, const RunInputs *inputs, uint64_t budget) {
    Run *run = run_open(ir, inputs);
    Builder text = {0};
    write_places(&text, run_inputs(arena, run));
    for (unsigned pause = 0; run_advance(run, &(RunUntil){.budget = budget}) == RUN_PAUSED; pause++)
        if (pause % 16 == 1)
            inspect(arena, ir, run);
    builder_format(&text, "%d %llu", run_state(run), (unsigned long long)run_steps(run));
    write_places(&text, run_outputs(arena, run));
    RunFindings findings = run_findings(run);
    ARRAY_EACH (finding, findings)
        builder_add(&text, finding->message);
    inspect(arena, ir, run);
    traced_edits(arena, ir, run);
    run_free(run);
    return builder_finish(&text, arena);
}

/* Inputs may not name files. */
static void read_inputs(InputsReader *reader, Str text) {
    json_t *object = json_loadb(text.data, text.length, 0, NULL);
    char *spelled = json_dumps(object, JSON_COMPACT);
    if (spelled && !strstr(spelled, "buffers") && !strstr(spelled, ".png") &&
        !strstr(spelled, ".PNG"))
        inputs_add_json(reader, object, STR(""));
    free(spelled);
    json_decref(object);
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static Span word_near(const uint8_t *data, size_t size, uint32_t at) {
    Span word = {at, at};
    while (word.start && data[word.start - 1] > ' ')
        word.start--;
    while (word.end < size && data[word.end] > ' ')
        word.end++;
    return word;
}

/* Most changes to bytes leave a module that cannot be read, so most of the time a word is swapped
 * for another that starts alike. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    Random random = {seed};
    Span old = word_near(data, size, random_below(&random, size));
    for (unsigned tries = 0; seed % 8 && old.end > old.start && tries < 50; tries++) {
        Span other = word_near(data, size, random_below(&random, size));
        size_t length = other.end - other.start, rest = size - old.end;
        uint8_t word[64];
        if (!length || length > sizeof word || old.start + length + rest > room ||
            data[other.start] >> 4 != data[old.start] >> 4)
            continue;
        memcpy(word, data + other.start, length);
        memmove(data + old.start + length, data + old.end, rest);
        memcpy(data + old.start, word, length);
        return old.start + length + rest;
    }
    return LLVMFuzzerMutate(data, size, room);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Str all = {(const char *)data, size};
    const char *feed = size ? memchr(data, '\f', size) : NULL;
    size_t length = feed ? (size_t)(feed - all.data) : size;
    InputsReader reader = {.arena = &arena};
    if (feed)
        read_inputs(&reader, str_slice(all, length + 1, size));
    RunInputs inputs = inputs_finish(&reader);
    inputs.max_steps = MAX_STEPS;
    inputs.max_bytes = 32 << 20;
    Ir *ir = ir_open(text_copy(str_slice(all, 0, length)), NULL);
    Str at_once = summary(&arena, ir, &inputs, 0);
    inputs.traces = true;
    harness_require(str_equal(at_once, summary(&arena, ir, &inputs, 29)),
                    "a run depends on its budget");
    ir_free(ir);
    arena_free(&arena);
    return 0;
}
