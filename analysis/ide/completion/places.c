#include "analysis/ide/completion/places.h"

#include "analysis/ide/describe.h"
#include "analysis/ide/match.h"
#include "analysis/ir/assumption.h"
#include "analysis/ir/place.h"

enum { MAX_DETAIL = 60, SWIZZLE_LANES = 4 };

typedef struct PlaceCompleter {
    Arena *arena;
    const Ir *ir;
    Places places;
    Str typed;
    Match least;
    ARRAY(Completion) by_match[MATCH_EXACT + 1];
} PlaceCompleter;

static void offer(PlaceCompleter *completer, Str name, const Type *type, Role role) {
    Match match = match_name(completer->typed, name);
    if (!type || match < completer->least || completer->by_match[match].count == COMPLETION_MAX_IDS)
        return;
    Builder detail = {0};
    describe_type(&detail, completer->ir, type->id, MAX_DETAIL);
    name = str_copy(completer->arena, name);
    array_push(&completer->by_match[match],
               (Completion){.label = name,
                            .insert = name,
                            .detail = builder_finish(&detail, completer->arena),
                            .role = role});
}

static void offer_roots(PlaceCompleter *completer, const PlaceRoots *roots) {
    const Ir *ir = completer->ir;
    bool wants_ids = str_starts_with(completer->typed, STR("%"));
    ARRAY_EACH (root, *roots) {
        const Type *type = place_type_held(ir, root->id);
        Role role = role_of(ir, ir_definition(ir, root->id));
        if (!wants_ids)
            offer(completer, root->name,
                  root->member == ANNOTATION_NO_MEMBER ? type : type_member(type, root->member),
                  role);
        else if (root->member == ANNOTATION_NO_MEMBER || !root->member)
            offer(completer, ir_id_name(ir, root->id), type, role);
    }
}

static void offer_parts(PlaceCompleter *completer, const Type *type) {
    for (uint32_t i = 0; type_is(type, TYPE_STRUCT) && i < type->count; i++)
        offer(completer, layout_members(&completer->places.layouts, type)[i].identifier,
              type->members[i], ROLE_VALUE);
    for (uint32_t i = 0; type_is(type, TYPE_VECTOR) && i < type->count && i < SWIZZLE_LANES; i++)
        offer(completer, (Str){&"xyzw"[i], 1}, type->element, ROLE_VALUE);
}

/* The text of the assumption on the cursor's line, if that starts at or before the cursor. */
static Span assumption_before(const Ir *ir, uint32_t offset) {
    Span rest = {text_line_at(ir->text, offset).start, offset};
    for (; (rest.start = text_find(ir->text, rest, '@')) < rest.end; rest.start++) {
        Span text = assumption_at(ir, rest.start);
        if (text.start && text.start <= offset)
            return text;
    }
    return (Span){0};
}

static bool is_in_word(char byte) {
    return !strchr(".[]=; \t", byte);
}

bool places_complete(Arena *arena, const Ir *ir, uint32_t offset, Completions *out) {
    Span text = assumption_before(ir, offset), word = {offset, offset};
    if (!text.start || offset > text.end ||
        text_find(ir->text, (Span){text.start, offset}, '=') < offset)
        return false;
    while (word.start > text.start && is_in_word(text_byte(ir->text, word.start - 1)))
        word.start--;
    while (word.end < text.end && is_in_word(text_byte(ir->text, word.end)))
        word.end++;
    /* After an instruction, "true" may well be its value, and no abbreviation. */
    PlaceCompleter completer = {.arena = arena,
                                .ir = ir,
                                .places = {.layouts = {.ir = ir}, .is_terse = true},
                                .typed = text_view(ir->text, (Span){word.start, offset}),
                                .least = assumption_is_trailing(ir, text) ? MATCH_PREFIX
                                                                          : MATCH_SCATTERED};
    InstRef function = assumption_scope(ir, offset);
    if (word.start == text.start) {
        offer_roots(&completer, place_globals(&completer.places));
        offer_roots(&completer, place_locals(&completer.places, function));
    } else if (text_byte(ir->text, word.start - 1) == '.') {
        Str path = text_view(ir->text, (Span){text.start, word.start - 1});
        offer_parts(&completer, place_parse(arena, &completer.places, function, path).type);
    }
    ARRAY(Completion) items = {0};
    for (unsigned match = MATCH_EXACT; match > MATCH_NONE; match--) {
        ARRAY_EACH (item, completer.by_match[match])
            array_push(&items, *item);
        array_free(&completer.by_match[match]);
    }
    *out = (Completions){ARENA_TAKE(arena, items), items.count, word};
    place_free(&completer.places);
    return true;
}
