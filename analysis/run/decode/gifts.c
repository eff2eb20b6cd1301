#include "analysis/run/decode/gifts.h"

#include "analysis/run/decode/variables.h"
#include "analysis/run/machine/memory.h"

#include <math.h>

enum { MAX_DATUM_DEPTH = 128, MAX_QUOTED = 60 };

/* Words */

static bool add_words(const Datum *datum, DatumWords *words, uint32_t depth) {
    for (Str rest = datum->text.length ? datum->text : STR("");
         datum->kind == DATUM_TEXT && rest.data;)
        array_push(words, value_take_item(&rest));
    bool is_flat =
        datum->kind == DATUM_TEXT || (datum->kind == DATUM_LIST && depth < MAX_DATUM_DEPTH);
    for (uint32_t i = 0; is_flat && i < datum->count; i++)
        is_flat = add_words(&datum->items[i], words, depth + 1);
    return is_flat;
}

bool gifts_words(const Datum *datum, DatumWords *words) {
    return add_words(datum, words, 0);
}

bool gifts_parse(Str word, NumberFormat format, uint64_t *bits) {
    if (format.width == 1) {
        *bits = str_equal(word, STR("true")) || str_equal(word, STR("1"));
        return *bits || str_equal(word, STR("false")) || str_equal(word, STR("0"));
    }
    double special = str_equal(word, STR("NaN"))    ? NAN
                     : str_equal(word, STR("inf"))  ? INFINITY
                     : str_equal(word, STR("-inf")) ? -INFINITY
                                                    : 0;
    if (special == 0 || !number_is_float(format))
        return number_parse(word, format, bits) == NUMBER_OK;
    *bits = number_from_double(format, special, ROUND_NEAREST_EVEN);
    return true;
}

/* Giving */

typedef struct Giver {
    RunDecoder *decoder;
    const Gift *gift;
    Builder path; /* to the part in hand */
    uint32_t depth;
} Giver;

/* A part of an object, or of the registers if `object` is 0. */
typedef struct Recipient {
    const Footprint *footprint;
    uint32_t object;
    uint64_t offset;
} Recipient;

#define REFUSE(giver, format, ...)                                                                 \
    decoder_refuse_inputs((giver)->decoder, "%s" format, (giver)->path.data, __VA_ARGS__)

static Recipient part_of(Recipient whole, uint32_t index) {
    if (whole.footprint->spans_objects)
        return (Recipient){whole.footprint->element, whole.object + index, 0};
    return (Recipient){footprint_part(whole.footprint, index), whole.object,
                       whole.offset + footprint_offset(whole.footprint, index)};
}

/* Null if the scalar does not lie in its object. Else `offset` is from the cells. */
static Cell *cells_of(Giver *giver, Recipient to) {
    Run *run = giver->decoder->run;
    RunObject *object = &run->objects.items[to.object];
    if (!to.object)
        return run->start.items;
    if (to.offset + to.footprint->size > object->size) {
        REFUSE(giver, " lies past the %u bytes of its buffer", object->size);
        return NULL;
    }
    return object->slot ? &run->start.items[object->slot] : memory_cells(run, object);
}

static void put(Giver *giver, Recipient to, uint64_t bits) {
    Run *run = giver->decoder->run;
    Cell *cells = cells_of(giver, to);
    uint32_t invocation = giver->gift->invocation;
    if (cells && invocation == RUN_EVERY_INVOCATION)
        cells_write(cells, 1, (uint32_t)to.offset, to.footprint->size, (Scalar){bits, 0});
    for (uint32_t i = 0; cells && invocation != RUN_EVERY_INVOCATION && i < to.footprint->cells;
         i++) {
        uint32_t slot = (uint32_t)(cells - run->start.items + to.offset / CELL_BYTES) + i;
        array_push(&run->given, (GivenCell){slot, map_get(&run->given_to, invocation),
                                            cell_of(bits >> 32 * i, 0)});
        map_put(&run->given_to, invocation, run->given.count);
    }
}

static void refuse_word(Giver *giver, Recipient to, Str word) {
    Builder type = {0};
    type_write(&type, giver->decoder->ir, to.footprint->type->id);
    REFUSE(giver, ": '%.*s' is no value of %s",
           word.length < MAX_QUOTED ? (int)word.length : MAX_QUOTED, word.data, type.data);
    builder_free(&type);
}

/* How many scalars it has, with a runtime array taken as empty. */
static uint64_t count_scalars(const Footprint *footprint) {
    if (footprint->type && footprint->type->scalars != UINT32_MAX)
        return footprint->type->scalars;
    uint64_t count = footprint->element ? footprint->count * count_scalars(footprint->element)
                                        : footprint_is_scalar(footprint);
    for (uint32_t i = 0; footprint->members && i < footprint->count && count < TOO_MANY_BYTES; i++)
        count += footprint->members[i].footprint->cells
                     ? count_scalars(footprint->members[i].footprint)
                     : 0;
    return count < TOO_MANY_BYTES ? count : TOO_MANY_BYTES;
}

/* Gives how many parts there are, once a runtime array has been given this length. */
static uint32_t resize(Giver *giver, Recipient to, uint64_t length, bool only_grows) {
    Run *run = giver->decoder->run;
    RunObject *object = &run->objects.items[to.object];
    if (to.footprint->kind != RUN_RUNTIME_ARRAY || to.footprint->spans_objects || !to.object ||
        object->slot)
        return to.footprint->count;
    uint64_t size = to.offset + length * to.footprint->stride;
    if (footprint_is_handle(to.footprint->element))
        return RUN_DEFAULT_LENGTH;
    if ((!only_grows || size > object->size) && !memory_grow(run, object, size))
        REFUSE(giver, " cannot have %llu elements", (unsigned long long)length);
    return (uint32_t)length;
}

static void spread(Giver *giver, Recipient to, const Str **next, const Str *end) {
    const Footprint *footprint = to.footprint;
    uint64_t bits = 0;
    if (footprint_is_scalar(footprint)) {
        Str word = *(*next)++;
        if ((footprint->kind == RUN_POINTER && str_equal(word, STR("null"))) ||
            gifts_parse(word, footprint->format, &bits))
            put(giver, to, bits);
        else
            refuse_word(giver, to, word);
        return;
    }
    uint64_t each = footprint->kind == RUN_RUNTIME_ARRAY ? count_scalars(footprint->element) : 0;
    uint32_t count = each ? resize(giver, to, ((uint64_t)(end - *next) + each - 1) / each, false)
                          : footprint->count;
    for (uint32_t i = 0; (each || footprint->cells || footprint->members) && i < count &&
                         *next < end && decoder_is_sound(giver->decoder);
         i++)
        if (footprint_part(footprint, i)->cells ||
            footprint_open_end(footprint_part(footprint, i), &(uint32_t){0}))
            spread(giver, part_of(to, i), next, end);
}

/* An array may be given only its first elements. */
static void give_words(Giver *giver, Recipient to, const Datum *datum) {
    DatumWords words = {0};
    gifts_words(datum, &words);
    uint64_t wanted = count_scalars(to.footprint);
    const Footprint *array = to.footprint->kind == RUN_ARRAY
                                 ? to.footprint
                                 : footprint_open_end(to.footprint, &(uint32_t){0});
    uint64_t each = array ? count_scalars(array->element) : 0;
    bool fits = words.count == wanted;
    if (each && array->kind == RUN_ARRAY)
        fits = words.count <= wanted && words.count % each == 0;
    else if (each)
        fits = words.count >= wanted && (words.count - wanted) % each == 0;
    if (fits && words.count)
        spread(giver, to, &(const Str *){words.items}, words.items + words.count);
    else if (each)
        REFUSE(giver, " takes whole elements of %llu, and %u values do not fit it",
               (unsigned long long)each, words.count);
    else
        REFUSE(giver, " takes %llu value%s, not %u", (unsigned long long)wanted,
               wanted == 1 ? "" : "s", words.count);
    array_free(&words);
}

static void give(Giver *giver, Recipient to, const Datum *datum);

static void give_part(Giver *giver, Recipient whole, uint32_t index, const Datum *datum) {
    size_t length = giver->path.length;
    if (whole.footprint->members)
        builder_format(&giver->path, ".%.*s", STR_ARG(whole.footprint->members[index].name));
    else
        builder_format(&giver->path, "[%u]", index);
    give(giver, part_of(whole, index), datum);
    builder_truncate(&giver->path, length);
}

static void give_list(Giver *giver, Recipient to, const Datum *list, bool only_grows) {
    uint32_t count = resize(giver, to, list->count, only_grows);
    bool is_array = to.footprint->kind == RUN_ARRAY || to.footprint->kind == RUN_RUNTIME_ARRAY;
    if (list->count > count || (list->count < count && !is_array))
        REFUSE(giver, " has %u parts, not %u", count, list->count);
    for (uint32_t i = 0; i < list->count && decoder_is_sound(giver->decoder); i++)
        give_part(giver, to, i, &list->items[i]);
}

static void give_item(Giver *giver, Recipient to, const Datum *item) {
    const Footprint *footprint = to.footprint;
    uint64_t length = 0;
    for (uint32_t i = 0; footprint->members && i < footprint->count; i++) {
        if (str_equal(footprint->members[i].name, item->name)) {
            give_part(giver, to, i, item);
            return;
        }
    }
    if (footprint->kind == RUN_RUNTIME_ARRAY && str_equal(item->name, STR("first")) &&
        item->kind == DATUM_LIST)
        give_list(giver, to, item, true);
    else if (footprint->kind != RUN_RUNTIME_ARRAY || !str_equal(item->name, STR("length")))
        REFUSE(giver, " has no member '%.*s'", STR_ARG(item->name));
    else if (item->kind == DATUM_TEXT && gifts_parse(item->text, NUMBER_WORD, &length))
        resize(giver, to, length, false);
    else
        REFUSE(giver, ": the length is %s", "no whole number");
}

/* A pointer that is given more than a number gets memory of its own to point to. */
static void give_pointee(Giver *giver, Recipient to, const Datum *datum) {
    Run *run = giver->decoder->run;
    const Footprint *footprint =
        footprint_of(run, type_pointee(run->ir, to.footprint->type), PACKING_DECLARED);
    if (datum->kind == DATUM_LIST && footprint->kind != RUN_ARRAY &&
        footprint->kind != RUN_RUNTIME_ARRAY)
        footprint = footprint_array_of(run, footprint);
    uint32_t object = variables_add_pointee(giver->decoder, footprint,
                                            str_copy(&run->arena, builder_view(&giver->path)));
    uint64_t address = memory_address(object, 0);
    put(giver, to, to.footprint->size < 8 ? memory_narrowed(run, address) : address);
    give(giver, (Recipient){footprint, object, 0}, datum);
}

static bool is_flat(const Datum *list) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i].kind != DATUM_TEXT ||
            memchr(list->items[i].text.data, ',', list->items[i].text.length))
            return false;
    return list->count;
}

static void give(Giver *giver, Recipient to, const Datum *datum) {
    const Footprint *footprint = to.footprint;
    bool is_handles = footprint->element && footprint_is_handle(footprint->element);
    if (!decoder_is_sound(giver->decoder))
        return;
    if (++giver->depth > MAX_DATUM_DEPTH) {
        decoder_refuse_inputs(giver->decoder, "an input is nested more than %u deep",
                              MAX_DATUM_DEPTH);
    } else if (footprint_is_handle(footprint)) {
        const Cell *cells = cells_of(giver, to);
        gifts_give_image(giver->decoder, cells ? (uint32_t)cells[to.offset / CELL_BYTES] : 0,
                         datum);
    } else if (is_handles && (datum->kind != DATUM_LIST || is_flat(datum))) {
        for (uint32_t i = 0; i < resize(giver, to, 0, true); i++)
            give_part(giver, to, i, datum);
    } else if (footprint->kind == RUN_POINTER && datum->kind != DATUM_TEXT) {
        give_pointee(giver, to, datum);
    } else if (datum->kind == DATUM_TEXT || (datum->kind == DATUM_LIST && is_flat(datum))) {
        give_words(giver, to, datum);
    } else if (datum->kind == DATUM_LIST) {
        give_list(giver, to, datum, false);
    } else if (datum->kind == DATUM_RECORD) {
        ARRAY_EACH (item, *datum)
            give_item(giver, to, item);
    } else {
        REFUSE(giver, " is %s", "no image");
    }
    giver->depth--;
}

static void give_all(RunDecoder *decoder, IdRef id, Recipient whole) {
    for (uint32_t next = map_get(&decoder->first_gift, id); next && decoder_is_sound(decoder);) {
        const Gift *gift = &decoder->gifts.items[next - 1];
        Giver giver = {decoder, gift, {0}, 0};
        Recipient to = whole;
        builder_add(&giver.path, gift->text);
        /* The path into a kernel's argument starts at its first element. */
        if (gift->place.count && !to.footprint->type)
            to = part_of(to, 0);
        for (uint32_t i = 0; i < gift->place.count && decoder_is_sound(decoder); i++) {
            uint32_t index = gift->place.indices[i],
                     count = resize(&giver, to, (uint64_t)index + 1, true);
            if (index < count)
                to = part_of(to, index);
            else
                REFUSE(&giver, ": there are only %u elements", count);
        }
        give(&giver, to, gift->datum);
        builder_free(&giver.path);
        next = gift->next;
    }
}

bool gifts_give_result(RunDecoder *decoder, IdRef id, Register value) {
    if (!map_get(&decoder->first_gift, id) || value.footprint->kind == RUN_POINTER ||
        !value.footprint->cells)
        return false;
    if (footprint_is_handle(value.footprint)) {
        if (ir_inst(decoder->ir, ir_definition(decoder->ir, id))->opcode != SpvOpFunctionParameter)
            decoder_refuse_inputs(decoder, "%.*s is a handle; give the variable that it comes from",
                                  STR_ARG(ir_id_name(decoder->ir, id)));
        return false;
    }
    give_all(decoder, id, (Recipient){value.footprint, 0, (uint64_t)value.slot * CELL_BYTES});
    return true;
}

void gifts_give_handle(RunDecoder *decoder, IdRef id, Register handle) {
    give_all(decoder, id, (Recipient){handle.footprint, 0, (uint64_t)handle.slot * CELL_BYTES});
}

void gifts_give_variable(RunDecoder *decoder, const RunVariable *variable) {
    if (variable->object)
        give_all(decoder, variable->id, (Recipient){variable->footprint, variable->object, 0});
}
