/* Finds the place of each input, and of each assumption in the text. */
#include "analysis/flow/pins.h"
#include "analysis/run/decode/decoder.h"

/* Whether the memory has contents before the entry point starts. */
static bool is_input(const RunDecoder *decoder, IdRef id) {
    const Ir *ir = decoder->ir;
    const Inst *definition = ir_inst(ir, ir_definition(ir, id));
    uint32_t storage = type_of(ir, id)->storage;
    if (definition->opcode == SpvOpFunctionParameter)
        return definition->function == decoder->functions.items[0] &&
               storage != SpvStorageClassWorkgroup;
    return !definition->function && storage != SpvStorageClassWorkgroup &&
           storage != SpvStorageClassOutput;
}

/* What is assumed of a load from memory that cannot change is assumed of that memory. */
static void add_with_source(RunDecoder *decoder, Gift gift) {
    const Ir *ir = decoder->ir;
    InstRef load = ir_sound_definition(ir, gift.place.id);
    array_push(&decoder->gifts, gift);
    if (ir_inst(ir, load)->opcode != SpvOpLoad)
        return;
    gift.place = place_of_pointer(&decoder->run->arena, ir, ir_arg_id(ir, load, 0));
    if (!gift.place.id || !is_input(decoder, gift.place.id))
        return;
    uint32_t storage = type_of(ir, gift.place.id)->storage;
    const Type *block = type_innermost(type_pointee(ir, type_of(ir, gift.place.id)));
    if (storage == SpvStorageClassInput || storage == SpvStorageClassPushConstant ||
        (storage == SpvStorageClassUniform &&
         !annotation_has(ir, block->id, SpvDecorationBufferBlock)))
        array_push(&decoder->gifts, gift);
}

/* Why the place cannot be given a value, or null. */
static const char *objection(const RunDecoder *decoder, Gift gift) {
    const Type *type = type_of(decoder->ir, gift.place.id);
    if (gift.place.is_memory && !is_input(decoder, gift.place.id))
        return "is no input, as the entry point itself sets it";
    if (!gift.place.is_memory && gift.place.count)
        return "is part of a result; give the whole";
    if (!gift.place.is_memory && type_is(type, TYPE_POINTER))
        return "is a pointer that is computed; give what it points to";
    if (gift.invocation != RUN_EVERY_INVOCATION &&
        !(gift.place.is_memory && type->storage == SpvStorageClassInput))
        return "is no Input variable, so every invocation has the same";
    return NULL;
}

static void add_assumption(RunDecoder *decoder, Place place, const Value *value) {
    Arena *arena = &decoder->run->arena;
    Builder text = {0};
    value_write(&text, value, UINT32_MAX);
    Datum datum = {.text = builder_finish(&text, arena)};
    Gift gift = {place, ir_id_name(decoder->ir, place.id), DECODER_KEEP(decoder, datum),
                 RUN_EVERY_INVOCATION, 0};
    if (value && value->complete && !objection(decoder, gift))
        add_with_source(decoder, gift);
}

/* The checker says what is wrong with an assumption in the text; here it is passed over. */
static void collect_assumptions(RunDecoder *decoder) {
    const Ir *ir = decoder->ir;
    Arena *arena = &decoder->run->arena;
    for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst)) {
        IdRef id = ir_inst(ir, inst)->result;
        if (ir_inst(ir, inst)->flags & INST_PINNED)
            add_assumption(
                decoder, (Place){.id = id},
                value_parse(arena, type_of(ir, id), text_view(ir->text, ir_pin_span(ir, inst)), 0));
    }
    Pins pins = {.ir = ir};
    pins_edit(&pins, (Span){0}, text_length(ir->text));
    ARRAY_EACH (pin, pins.items) {
        Place place = pin->place;
        place.indices = arena_copy(arena, place.indices, place.count, sizeof *place.indices);
        if (!pin->is_of_load)
            add_assumption(decoder, place, pin->value);
    }
    pins_free(&pins);
}

void gifts_collect(RunDecoder *decoder) {
    Run *run = decoder->run;
    collect_assumptions(decoder);
    for (uint32_t i = 0; i < decoder->inputs->value_count && decoder_is_sound(decoder); i++) {
        const RunInput *input = &decoder->inputs->values[i];
        Place place = place_parse(&run->arena, run->places,
                                  run->is_kernel ? decoder->functions.items[0] : 0, input->place);
        Gift gift = {place, input->place, &input->value, input->invocation, 0};
        if (!place.id)
            decoder_refuse_inputs(decoder, "%.*s", STR_ARG(place.problem));
        else if (objection(decoder, gift))
            decoder_refuse_inputs(decoder, "%.*s %s", STR_ARG(input->place),
                                  objection(decoder, gift));
        else
            add_with_source(decoder, gift);
    }
    for (uint32_t place = decoder->gifts.count; place; place--) {
        Gift *gift = &decoder->gifts.items[place - 1];
        gift->next = map_get(&decoder->first_gift, gift->place.id);
        map_put(&decoder->first_gift, gift->place.id, place);
    }
}
