#include "analysis/flow/pins.h"

#include "analysis/base/ascii.h"
#include "analysis/ir/assumption.h"
#include "analysis/ir/pointer.h"

static void forget(Pins *pins) {
    arena_free(&pins->arena);
    array_free(&pins->items);
    map_free(&pins->first);
    map_free(&pins->last);
    pins->digest = 0;
    pins->has_any = false;
}

void pins_free(Pins *pins) {
    forget(pins);
    array_free(&pins->at_signs);
    array_free(&pins->given);
    arena_free(&pins->given_text);
}

/* Reading one assumption */

/* Either the pin has a value, or `problem` says why not, and `culprit` is the text to blame. */
typedef struct PinReading {
    Pin pin;
    Str problem, culprit;
} PinReading;

static Str trim(Str text) {
    while (text.length && ascii_is_blank(text.data[0]))
        text = str_slice(text, 1, text.length);
    while (text.length && ascii_is_blank(text.data[text.length - 1]))
        text.length--;
    return text;
}

static Str value_problem(Arena *arena, const Ir *ir, const Type *type, Str text) {
    Builder out = {0};
    uint32_t given = 1;
    for (size_t i = 0; i < text.length; i++)
        given += text.data[i] == ',';
    if (!text.length) {
        builder_text(&out, "a value must follow the '='");
    } else if (type->scalars == UINT32_MAX || !type->scalars) {
        builder_text(&out, "no value of ");
        type_write(&out, ir, type->id);
        builder_text(&out, " can be written out");
        builder_text(&out, type_member(type, 0) ? "; name a part of it" : "");
    } else if (given != type->scalars) {
        type_write(&out, ir, type->id);
        builder_format(&out, " takes %u value%s, not %u", type->scalars,
                       type->scalars == 1 ? "" : "s", given);
    } else {
        place_quote(&out, text);
        builder_text(&out, " is no value of ");
        type_write(&out, ir, type->id);
    }
    return builder_finish(&out, arena);
}

static PinReading read_value(Arena *arena, const Ir *ir, Place place, Str text) {
    const Value *value = value_parse(arena, place.type, text, ASSUMES_PINNED);
    if (!value)
        return (PinReading){.problem = value_problem(arena, ir, place.type, text), .culprit = text};
    return (PinReading){.pin = {.place = place, .value = value}};
}

static PinReading read_named(Arena *arena, Places *places, InstRef function, Str text) {
    const char *equals = text.length ? memchr(text.data, '=', text.length) : NULL;
    if (!equals)
        return (PinReading){.problem = STR("this takes the form PLACE=VALUE"), .culprit = text};
    size_t at = (size_t)(equals - text.data);
    Str name = trim(str_slice(text, 0, at));
    Place place = place_parse(arena, places, function, name);
    if (!place.id)
        return (PinReading){.problem = place.problem, .culprit = name};
    return read_value(arena, places->layouts.ir, place, trim(str_slice(text, at + 1, text.length)));
}

static PinReading read_trailing(Arena *arena, const Ir *ir, InstRef ref, Str text) {
    const Inst *inst = ir_inst(ir, ref);
    Place place = place_of_pointer(arena, ir, inst->result);
    if (!place.id)
        place = (Place){.id = inst->result, .type = type_of(ir, inst->result)};
    if (!inst->type || inst->opcode == SpvOpFunction)
        return (PinReading){.problem = STR("this instruction has no value to assume"),
                            .culprit = text};
    /* A broken instruction has an error of its own. */
    if (!place.type || ir_sound_definition(ir, inst->result) != ref)
        return (PinReading){0};
    return read_value(arena, ir, place, text);
}

/* Reading them all */

typedef struct PinReader {
    const Pins *pins;
    Arena *arena;
    Places places;
    uint32_t named;
    Str text;        /* of the assumption at hand */
    uint32_t offset; /* of that */
} PinReader;

/* All zero if the '@' starts no assumption. */
static PinReading read_at(PinReader *reader, uint32_t at) {
    const Ir *ir = reader->pins->ir;
    Span span = assumption_at(ir, at);
    if (!span.start)
        return (PinReading){0};
    reader->text = text_view(ir->text, span);
    reader->offset = span.start;
    if (assumption_is_trailing(ir, span))
        return read_trailing(reader->arena, ir, ir_at_offset(ir, at), reader->text);
    if (++reader->named > MAX_PINS)
        return (PinReading){
            .problem = str_format(reader->arena, "at most %d places can be assumed", MAX_PINS),
            .culprit = reader->text};
    return read_named(reader->arena, &reader->places, assumption_scope(ir, at), reader->text);
}

static void add(Pins *pins, Pin pin) {
    array_push(&pins->items, pin);
    uint32_t last = map_get(&pins->last, pin.place.id);
    if (last)
        pins->items.items[last - 1].next = pins->items.count;
    else
        map_put(&pins->first, pin.place.id, pins->items.count);
    map_put(&pins->last, pin.place.id, pins->items.count);
    uint64_t digest = map_stir(pins->digest, map_pair(pin.place.id, pin.place.count));
    digest = map_stir(digest, map_pair(pin.place.is_memory, pin.is_of_load));
    for (uint32_t i = 0; i < pin.place.count; i++)
        digest = map_stir(digest, pin.place.indices[i]);
    pins->digest = parts_digest(digest, pin.value);
}

/* What is assumed of a load may be assumed of the memory that it reads. */
static void add_source(Pins *pins, Pin pin) {
    const Ir *ir = pins->ir;
    InstRef load = ir_sound_definition(ir, pin.place.id);
    if (pin.place.is_memory || pin.place.count || ir_inst(ir, load)->opcode != SpvOpLoad ||
        pointer_is_volatile_access(ir, load) || pins->items.count >= 2 * MAX_PINS)
        return;
    Place source = place_of_pointer(&pins->arena, ir, ir_arg_id(ir, load, 0));
    if (source.type == pin.place.type && ir_is_global(ir, ir_definition(ir, source.id)))
        add(pins, (Pin){.place = source, .value = pin.value, .is_of_load = true});
}

/* The trailing pin of a result is left with its instruction, so that an edit to it costs only what
 * follows. */
static void take(Pins *pins, Pin pin, bool is_trailing) {
    if (!pin.value)
        return;
    pins->has_any = true;
    if (!is_trailing || pin.place.is_memory)
        add(pins, pin);
    add_source(pins, pin);
}

static void read_all(Pins *pins) {
    forget(pins);
    PinReader reader = {.pins = pins,
                        .arena = &pins->arena,
                        .places = {.layouts = {.ir = pins->ir}, .is_terse = true}};
    ARRAY_EACH (at, pins->at_signs) {
        uint32_t named = reader.named;
        Pin pin = read_at(&reader, *at).pin;
        take(pins, pin, named == reader.named);
    }
    ARRAY_EACH (text, pins->given)
        take(pins, read_named(&pins->arena, &reader.places, 0, *text).pin, false);
    place_free(&reader.places);
}

static void follow_at_signs(Pins *pins, Span old, uint32_t length) {
    U32Array moved = {0};
    ARRAY_EACH (at, pins->at_signs)
        if (*at < old.start)
            array_push(&moved, *at);
    Span fresh = {old.start, old.start + length};
    for (; (fresh.start = text_find(pins->ir->text, fresh, '@')) < fresh.end; fresh.start++)
        array_push(&moved, fresh.start);
    ARRAY_EACH (at, pins->at_signs)
        if (*at >= old.end)
            array_push(&moved, *at - old.end + fresh.end);
    array_free(&pins->at_signs);
    pins->at_signs = moved;
}

bool pins_edit(Pins *pins, Span old, uint32_t length) {
    uint64_t digest = pins->digest;
    follow_at_signs(pins, old, length);
    read_all(pins);
    return digest != pins->digest;
}

Str pins_give(Arena *arena, Pins *pins, Str text) {
    if (pins->given.count == MAX_PINS)
        return str_format(arena, "at most %d places can be assumed", MAX_PINS);
    Places places = {.layouts = {.ir = pins->ir}};
    Str problem = read_named(arena, &places, 0, text).problem;
    place_free(&places);
    if (!problem.length) {
        array_push(&pins->given, str_copy(&pins->given_text, text));
        read_all(pins);
    }
    return problem;
}

PinProblems pins_problems(Arena *arena, const Pins *pins) {
    ARRAY(PinProblem) problems = {0};
    PinReader reader = {.pins = pins, .arena = arena, .places = {.layouts = {.ir = pins->ir}}};
    ARRAY_EACH (at, pins->at_signs) {
        PinReading reading = read_at(&reader, *at);
        if (!reading.problem.length)
            continue;
        Str culprit = reading.culprit.length ? reading.culprit : reader.text;
        uint32_t start = reader.offset + (uint32_t)(culprit.data - reader.text.data);
        array_push(&problems,
                   (PinProblem){{start, start + (uint32_t)culprit.length}, reading.problem});
    }
    place_free(&reader.places);
    PinProblems found = {ARENA_ITEMS(arena, problems), problems.count};
    array_free(&problems);
    return found;
}

/* Applying them */

/* Lays the pin over what a load or a result holds. Null if it is about another part. */
static const Value *overlay(Arena *arena, const Pin *pin, PinnedLoad load, const Value *held) {
    const Place *place = &pin->place;
    Indices read = load.indices;
    uint32_t common = place->count < read.count ? place->count : read.count;
    if (common && memcmp(place->indices, read.items, common * sizeof *read.items) != 0)
        return NULL;
    const Value *part = pin->value;
    if (read.count > common)
        part = parts_extract(arena, part, (Indices){read.items + common, read.count - common, 0});
    part = value_assuming(arena, parts_copy(arena, part, UINT32_MAX), read.assumes);
    if (place->count > common)
        part = parts_insert(arena, load.type, held,
                            (Indices){place->indices + common, place->count - common, 0}, part);
    return part && part->type == load.type ? part : NULL;
}

/* Later pins win. */
static const Value *overlay_all(Arena *arena, const Pins *pins, bool is_memory, PinnedLoad load,
                                const Value *held) {
    const Value *pinned = NULL;
    for (uint32_t at = map_get(&pins->first, load.variable); at;
         at = pins->items.items[at - 1].next) {
        const Pin *pin = &pins->items.items[at - 1];
        if (pin->place.is_memory != is_memory || (pin->is_of_load && !load.is_read_only))
            continue;
        const Value *laid = overlay(arena, pin, load, pinned ? pinned : held);
        pinned = laid ? laid : pinned;
    }
    return pinned;
}

/* `pinned` was laid over `known`. */
static const Value *applied(Arena *arena, const Pins *pins, const Value *pinned,
                            const Value *known) {
    bool is_left_out = pinned && pins->only_contradict &&
                       (!known || value_equal(value_meet(arena, known, pinned), known));
    return is_left_out ? NULL : pinned;
}

const Value *pins_of_result(Arena *arena, const Pins *pins, InstRef ref, const Value *computed) {
    const Ir *ir = pins->ir;
    const Inst *inst = ir_inst(ir, ref);
    if (!(inst->flags & INST_PINNED) && !pins_name(pins, inst->result))
        return NULL;
    PinnedLoad result = {.variable = inst->result, .type = type_declared(ir, inst->type)};
    const Value *trailing =
        inst->flags & INST_PINNED
            ? value_parse(arena, result.type, text_view(ir->text, ir_pin_span(ir, ref)),
                          ASSUMES_PINNED)
            : NULL;
    const Value *named = overlay_all(arena, pins, false, result, trailing ? trailing : computed);
    return applied(arena, pins, named ? named : trailing, computed);
}

const Value *pins_of_load(Arena *arena, const Pins *pins, PinnedLoad load, const Value *held) {
    return applied(arena, pins, overlay_all(arena, pins, true, load, held), held);
}
