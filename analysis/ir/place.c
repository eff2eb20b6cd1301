#include "analysis/ir/place.h"

#include "analysis/base/ascii.h"
#include "analysis/base/utf8.h"
#include "analysis/grammar/spelling.h"
#include "analysis/ir/names.h"
#include "analysis/ir/pointer.h"

enum { MAX_QUOTED = 80, MAX_LISTED = 6, SWIZZLE_LANES = 4 };

void place_free(Places *places) {
    layout_free(&places->layouts);
    array_free(&places->globals);
    array_free(&places->aliases);
    array_free(&places->locals);
    array_free(&places->scoped);
}

/* Names */

static bool is_memory_object(const Ir *ir, IdRef id) {
    unsigned opcode = ir_inst(ir, ir_definition(ir, id))->opcode;
    return (opcode_is(opcode, FAMILY_VARIABLE) || opcode == SpvOpFunctionParameter) &&
           type_is(type_of(ir, id), TYPE_POINTER);
}

const Type *place_type_held(const Ir *ir, IdRef id) {
    return is_memory_object(ir, id) ? type_pointee(ir, type_of(ir, id)) : type_of(ir, id);
}

static Str root_name(Arena *arena, const Ir *ir, IdRef id) {
    Str name = names_of(arena, ir, id);
    return name.length ? name : ir_id_name(ir, id);
}

static void add_root(Places *places, PlaceRoots *roots, IdRef id) {
    Layouts *layouts = &places->layouts;
    const Type *type = place_type_held(layouts->ir, id);
    if (!type)
        return;
    if (!layout_is_anonymous(layouts, id)) {
        array_push(roots, (PlaceRoot){root_name(&layouts->arena, layouts->ir, id), id,
                                      ANNOTATION_NO_MEMBER});
        return;
    }
    const Member *members = layout_members(layouts, type);
    for (uint32_t i = 0; i < type->count; i++)
        array_push(roots, (PlaceRoot){members[i].identifier, id, i});
}

const PlaceRoots *place_globals(Places *places) {
    const Ir *ir = places->layouts.ir;
    for (InstRef ref = ir_at_index(ir, 0); ref && !places->has_globals; ref = ir_next(ir, ref)) {
        const Inst *inst = ir_inst(ir, ref);
        if (inst->function)
            ref = ir_last_of(ir, inst->function);
        else if (opcode_is(inst->opcode, FAMILY_VARIABLE) ||
                 (opcode_is(inst->opcode, FAMILY_LITERAL) &&
                  opcode_has(inst->opcode, OP_SPEC_CONSTANT)))
            add_root(places, &places->globals, inst->result);
    }
    places->has_globals = true;
    return &places->globals;
}

static const PlaceRoots *aliases_of(Places *places) {
    const PlaceRoots *globals = place_globals(places);
    if (places->aliases.count)
        return &places->aliases;
    for (uint32_t at = 0; at < globals->count; at++) {
        IdRef id = globals->items[at].id;
        if (!id || (at && id == globals->items[at - 1].id))
            continue;
        Str names[NAMES_ALL_COUNT];
        names_all(&places->layouts.arena, places->layouts.ir, id, names);
        for (unsigned i = 0; i < NAMES_ALL_COUNT; i++)
            if (names[i].length)
                array_push(&places->aliases, (PlaceRoot){names[i], id, ANNOTATION_NO_MEMBER});
    }
    return &places->aliases;
}

/* Parameters and variables come before all else that has a type in a function. */
static void add_locals(Places *places, PlaceRoots *roots, InstRef function) {
    const Ir *ir = places->layouts.ir;
    IR_EACH_IN_FUNCTION (ref, ir, function) {
        const Inst *inst = ir_inst(ir, ref);
        if (inst->opcode == SpvOpFunctionParameter || opcode_is(inst->opcode, FAMILY_VARIABLE))
            add_root(places, roots, inst->result);
        else if (inst->type && inst->block && !(inst->flags & INST_DEBUG))
            return;
    }
}

const PlaceRoots *place_locals(Places *places, InstRef function) {
    if (function != places->scope) {
        places->scope = function;
        places->scoped.count = 0;
        add_locals(places, &places->scoped, function);
    }
    return &places->scoped;
}

static const PlaceRoots *locals_of(Places *places) {
    InstList functions = ir_functions(places->layouts.ir);
    for (uint32_t i = 0; i < functions.count && !places->has_locals; i++)
        add_locals(places, &places->locals, functions.items[i]);
    places->has_locals = true;
    return &places->locals;
}

/* Messages */

typedef struct PlaceParser {
    Arena *arena;
    Places *places;
    const Ir *ir;
    Str text;
    size_t at;
    Place place;
    uint32_t indices[TYPE_MAX_DEPTH];
    Builder problem;
} PlaceParser;

void place_quote(Builder *out, Str text) {
    builder_char(out, '\'');
    size_t at = 0;
    while (at < text.length && at < MAX_QUOTED) {
        size_t length = printable_length(text, at);
        builder_add(out, length ? str_slice(text, at, at + length) : STR("?"));
        at += length ? length : 1;
    }
    builder_text(out, at < text.length ? "…'" : "'");
}

/* Always false. */
static bool complain(PlaceParser *parser, const char *before, Str quoted, const char *after) {
    builder_text(&parser->problem, before);
    place_quote(&parser->problem, quoted);
    builder_text(&parser->problem, after);
    return false;
}

/* The names that were on offer where a word matched none. */
typedef struct Choices {
    Spelling spelling;
    Str first[MAX_LISTED];
    uint32_t count;
} Choices;

static void offer(Choices *choices, Str name) {
    spelling_offer(&choices->spelling, name, false);
    if (choices->count < MAX_LISTED)
        choices->first[choices->count] = name;
    choices->count++;
}

static bool suggest(PlaceParser *parser, const Choices *choices) {
    if (choices->spelling.count)
        return complain(parser, "; did you mean ", choices->spelling.guesses[0], "?");
    for (uint32_t i = 0; i < choices->count && i < MAX_LISTED; i++)
        complain(parser, i ? ", " : "; the choices are ", choices->first[i], "");
    if (choices->count > MAX_LISTED)
        builder_format(&parser->problem, " and %u more", choices->count - MAX_LISTED);
    return false;
}

/* Starts a message about what has been read up to `end`. */
static void describe_prefix(PlaceParser *parser, size_t end) {
    complain(parser, "", str_slice(parser->text, 0, end), " (");
    type_write(&parser->problem, parser->ir, parser->place.type->id);
    builder_text(&parser->problem, ") ");
}

/* The start of a path */

static Str read_word(PlaceParser *parser) {
    size_t start = parser->at;
    while (parser->at < parser->text.length && parser->text.data[parser->at] != '.' &&
           parser->text.data[parser->at] != '[')
        parser->at++;
    return str_slice(parser->text, start, parser->at);
}

static void descend(PlaceParser *parser, uint32_t index) {
    parser->indices[parser->place.count++] = index;
    parser->place.type = type_member(parser->place.type, index);
}

static bool start_at(PlaceParser *parser, IdRef id) {
    const Ir *ir = parser->ir;
    Place pointed = place_of_pointer(parser->arena, ir, id);
    parser->place = pointed.id ? pointed : (Place){.id = id, .type = type_of(ir, id)};
    for (uint32_t i = 0; i < pointed.count; i++)
        parser->indices[i] = pointed.indices[i];
    if (ir_is_duplicate(ir, id))
        return complain(parser, "", ir_id_name(ir, id), " is defined more than once");
    if (!parser->place.type || type_is(parser->place.type, TYPE_VOID) ||
        ir_inst(ir, ir_definition(ir, id))->opcode == SpvOpFunction)
        return complain(parser, "", ir_id_name(ir, id), " has no value");
    return true;
}

static bool read_id(PlaceParser *parser, Str word) {
    const Ir *ir = parser->ir;
    IdRef id = ir_find_id(ir, word);
    if (ir_definition(ir, id))
        return start_at(parser, id);
    Choices choices = {.spelling = {.word = word}};
    for (InstRef inst = ir_at_index(ir, 0); inst && !parser->places->is_terse;
         inst = ir_next(ir, inst))
        if (ir_inst(ir, inst)->type && ir_inst(ir, inst)->result)
            spelling_offer(&choices.spelling, ir_id_name(ir, ir_inst(ir, inst)->result), false);
    complain(parser, "the file defines no id ", word, "");
    return suggest(parser, &choices);
}

/* The first two roots that a word may mean. */
typedef struct Meanings {
    const PlaceRoot *first, *second;
} Meanings;

static Meanings look_up(const PlaceRoots *roots, Str word) {
    Meanings found = {0};
    ARRAY_EACH (root, *roots) {
        if ((found.first && found.first->id == root->id) || !str_equal(root->name, word))
            continue;
        if (found.first)
            return (Meanings){found.first, root};
        found.first = root;
    }
    return found;
}

static bool read_name(PlaceParser *parser, InstRef function, Str word) {
    const Ir *ir = parser->ir;
    const PlaceRoots *globals = place_globals(parser->places);
    Meanings found = {0};
    if (function)
        found = look_up(place_locals(parser->places, function), word);
    if (!found.first)
        found = look_up(globals, word);
    if (!found.first)
        found = look_up(aliases_of(parser->places), word);
    if (!found.first)
        found = look_up(locals_of(parser->places), word);
    if (found.second) {
        complain(parser, "", word, " names both ");
        complain(parser, "", ir_id_name(ir, found.first->id), " and ");
        return complain(parser, "", ir_id_name(ir, found.second->id), "; write the id instead");
    }
    if (found.first) {
        bool is_valid = start_at(parser, found.first->id);
        if (is_valid && found.first->member != ANNOTATION_NO_MEMBER)
            descend(parser, found.first->member);
        return is_valid;
    }
    if (parser->places->is_terse)
        return complain(parser, "no variable is named ", word, "");
    Choices choices = {.spelling = {.word = word}};
    ARRAY_EACH (root, *globals)
        offer(&choices, root->name);
    ARRAY_EACH (root, parser->places->locals)
        spelling_offer(&choices.spelling, root->name, true);
    Str as_id = str_format(parser->arena, "%%%.*s", STR_ARG(word));
    if (ir_definition(ir, ir_find_id(ir, as_id)))
        choices.spelling = (Spelling){.guesses = {as_id}, .count = 1};
    complain(parser, "no variable is named ", word, "");
    return suggest(parser, &choices);
}

/* The steps of a path */

static bool read_component(PlaceParser *parser, size_t dot, Str word) {
    static const char letters[] = "xyzwrgbastpq";
    const char *letter =
        word.length == 1 ? memchr(letters, word.data[0], sizeof letters - 1) : NULL;
    uint32_t lane = letter ? (uint32_t)(letter - letters) % SWIZZLE_LANES : UINT32_MAX;
    if (lane < parser->place.type->count) {
        descend(parser, lane);
        return true;
    }
    describe_prefix(parser, dot);
    return complain(parser, "has no component ", word,
                    word.length > 1 ? "; name one component, or the whole vector" : "");
}

static bool read_member(PlaceParser *parser) {
    const Type *type = parser->place.type;
    size_t dot = parser->at++;
    Str word = read_word(parser);
    if (type->kind == TYPE_VECTOR)
        return read_component(parser, dot, word);
    Choices choices = {.spelling = {.word = word}};
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++) {
        const Member *member = &layout_members(&parser->places->layouts, type)[i];
        if (word.length &&
            (str_equal(word, member->identifier) || str_equal(word, member->built_in))) {
            descend(parser, i);
            return true;
        }
        offer(&choices, member->identifier);
    }
    describe_prefix(parser, dot);
    complain(parser, "has no member ", word,
             type->kind != TYPE_STRUCT && type->element ? "; it needs an index first" : "");
    return suggest(parser, &choices);
}

/* A number also selects a member, which serves where two members have one name. */
static bool read_index(PlaceParser *parser) {
    const Type *type = parser->place.type;
    Str text = parser->text;
    size_t open = parser->at;
    const char *close = memchr(text.data + open, ']', text.length - open);
    if (!close)
        return complain(parser, "", text, " lacks a ']'");
    parser->at = (size_t)(close - text.data) + 1;
    Str word = str_slice(text, open + 1, parser->at - 1);
    uint64_t index = 0;
    if (!word.length || !ascii_is_digit(word.data[0]) ||
        number_parse(word, NUMBER_WORD, &index) != NUMBER_OK || index > INT32_MAX)
        return complain(parser, "the index ", word, " is no number from 0 to 2147483647");
    if (type_member(type, index)) {
        descend(parser, (uint32_t)index);
        return true;
    }
    describe_prefix(parser, open);
    if (type->count)
        builder_format(&parser->problem, "has indices from 0 to %u", type->count - 1);
    else
        builder_text(&parser->problem, "has no elements");
    return false;
}

static bool read_path(PlaceParser *parser, InstRef function) {
    Str text = parser->text, word = read_word(parser);
    if (!word.length)
        return complain(parser, "", text, " does not start with a name or an id");
    bool is_valid = word.data[0] == '%' ? read_id(parser, word) : read_name(parser, function, word);
    while (is_valid && parser->at < text.length) {
        char next = text.data[parser->at];
        is_valid = next == '.'   ? read_member(parser)
                   : next == '[' ? read_index(parser)
                                 : complain(parser, "'.' or '[' must come before ",
                                            str_slice(text, parser->at, text.length), "");
    }
    return is_valid;
}

Place place_parse(Arena *arena, Places *places, InstRef function, Str text) {
    PlaceParser parser = {.arena = arena, .places = places, .ir = places->layouts.ir, .text = text};
    if (!read_path(&parser, function))
        return (Place){.problem = builder_finish(&parser.problem, arena)};
    parser.place.indices = arena_copy(arena, parser.indices, parser.place.count, sizeof(uint32_t));
    return parser.place;
}

/* Places that instructions name */

/* False unless every index of the access chain is a constant that fits. */
static bool follow_chain(const Ir *ir, InstRef chain, Place *place, uint32_t *indices) {
    for (uint32_t i = 1; i < ir_arg_count(ir, chain); i++) {
        InstRef constant = ir_sound_definition(ir, ir_arg_id(ir, chain, i));
        const Type *type = type_of(ir, ir_inst(ir, constant)->result);
        if (ir_inst(ir, constant)->opcode != SpvOpConstant || !type_is(type, TYPE_INT))
            return false;
        int64_t index = number_signed(ir_arg_literal(ir, constant, 0), type->format.width);
        if (index < 0 || index > INT32_MAX || !type_member(place->type, (uint64_t)index))
            return false;
        place->type = type_member(place->type, (uint64_t)index);
        indices[place->count++] = (uint32_t)index;
    }
    return true;
}

Place place_of_pointer(Arena *arena, const Ir *ir, IdRef pointer) {
    InstRef chains[POINTER_MAX_DEPTH];
    uint32_t depth = 0, indices[TYPE_MAX_DEPTH];
    while (!is_memory_object(ir, pointer)) {
        InstRef inst = ir_sound_definition(ir, pointer);
        if (depth == POINTER_MAX_DEPTH || !pointer_derives(ir, inst) ||
            opcode_is(ir_inst(ir, inst)->opcode, FAMILY_POINTER_CHAIN))
            return (Place){0};
        chains[depth++] = inst;
        pointer = ir_arg_id(ir, inst, 0);
    }
    Place place = {.id = pointer, .is_memory = true, .type = place_type_held(ir, pointer)};
    if (!place.type)
        return (Place){0};
    while (depth--)
        if (!follow_chain(ir, chains[depth], &place, indices))
            return (Place){0};
    place.indices = arena_copy(arena, indices, place.count, sizeof *indices);
    return place;
}

void place_write(Builder *out, Layouts *layouts, Place place) {
    const Ir *ir = layouts->ir;
    size_t start = out->length;
    if (!place.count || !layout_is_anonymous(layouts, place.id))
        builder_add(out, root_name(&layouts->arena, ir, place.id));
    const Type *type = place_type_held(ir, place.id);
    for (uint32_t i = 0; i < place.count; type = type_member(type, place.indices[i++])) {
        uint32_t index = place.indices[i];
        if (type->kind == TYPE_STRUCT) {
            builder_text(out, out->length > start ? "." : "");
            builder_add(out, layout_members(layouts, type)[index].identifier);
        } else if (type->kind == TYPE_VECTOR && type->count <= SWIZZLE_LANES) {
            builder_format(out, ".%c", "xyzw"[index]);
        } else {
            builder_format(out, "[%u]", index);
        }
    }
}
