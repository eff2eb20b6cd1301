#include "analysis/ide/completion/completion.h"

#include "analysis/base/ascii.h"
#include "analysis/base/map.h"
#include "analysis/ide/completion/places.h"
#include "analysis/ide/completion/scope.h"
#include "analysis/ide/completion/vocabulary.h"
#include "analysis/ide/match.h"
#include "analysis/ide/navigation/outline.h"

/* A name that is rare here must be typed from its start, or by this many of its characters. */
enum { LEAST_SCATTERED = 3 };

typedef struct Candidate {
    SpecItem spec;
    IdRef id;
    Str alias;
} Candidate;

typedef struct Completer {
    Arena *arena;
    Module *module;
    const Ir *ir;
    Cursor cursor;
    bool snippets;
    KindCategory category; /* of the operand */
    uint32_t mask_bits;    /* those written before the cursor */
    bool mask_goes_on;
    Expectation expectation;
    IdRef spelled; /* the id that the typed text spells, until it has been seen */
    Map seen;
    /* By rank_of; each in the order of finding. */
    ARRAY(Candidate) ranks[2 * MATCH_EXACT + 2];
} Completer;

static unsigned rank_of(Match match, Fit fit) {
    return 2 * match + (fit == FIT_USUAL);
}

static Str without_op(Str name) {
    bool has_op = name.length >= 2 && match_name(STR("op"), str_slice(name, 0, 2));
    return str_slice(name, has_op ? 2 : 0, name.length);
}

static void consider_name(void *data, SpecItem item, Fit fit) {
    Completer *completer = data;
    Str name = str_of(item.entry->name), typed = completer->cursor.typed;
    if (completer->mask_goes_on && !(item.entry->value & ~completer->mask_bits))
        return;
    if (completer->cursor.kind == CURSOR_OPCODE)
        typed = str_equal(typed, STR("O")) ? STR("") : without_op(typed);
    if (!item.kind && !item.set)
        name = without_op(name);
    /* Only a snippet can ask for the missing result. */
    if (completer->cursor.kind == CURSOR_OPCODE && !completer->snippets &&
        completer->cursor.has_result != grammar_has_result(item.entry))
        return;
    Match match = match_name(typed, name);
    bool is_asked_for = typed.length >= (match == MATCH_SCATTERED ? LEAST_SCATTERED : 1);
    if (match && (fit == FIT_USUAL || item.kind || is_asked_for))
        array_push(&completer->ranks[rank_of(match, fit)], (Candidate){.spec = item});
}

/* False once the list is full of the best matches that are left to find. */
static bool consider_id(Completer *completer, IdRef id) {
    IdMatch found = match_id(completer->arena, completer->ir, completer->cursor.typed, id);
    unsigned rank = rank_of(found.match, FIT_USUAL);
    if (found.match && completer->ranks[rank].count < COMPLETION_MAX_IDS &&
        !map_get(&completer->seen, id)) {
        map_put(&completer->seen, id, 1);
        array_push(&completer->ranks[rank], (Candidate){.id = id, .alias = found.alias});
    }
    if (id == completer->spelled)
        completer->spelled = 0;
    return completer->spelled ||
           completer->ranks[rank_of(MATCH_PREFIX, FIT_USUAL)].count < COMPLETION_MAX_IDS;
}

static bool consider_definition(void *data, InstRef definition) {
    Completer *completer = data;
    return !expectation_admits(&completer->expectation, completer->ir, definition) ||
           consider_id(completer, ir_inst(completer->ir, definition)->result);
}

static void find_ids(Completer *completer, const GrammarSlot *slot) {
    const Ir *ir = completer->ir;
    const Cursor *cursor = &completer->cursor;
    completer->expectation = expectation_for(ir, cursor->inst, cursor->operand, slot);
    IdRef spelled = ir_find_id(ir, cursor->typed);
    if (expectation_admits(&completer->expectation, ir, ir_definition(ir, spelled)))
        completer->spelled = spelled;
    const Operand *operands = ir_operands(ir, cursor->inst);
    for (uint32_t i = 0; completer->expectation.distinct && i < cursor->operand; i++)
        if (operands[i].form == FORM_ID)
            map_put(&completer->seen, operands[i].value, 1);
    scope_visit(completer->module, cursor->inst, cursor->operand, completer->expectation.reach,
                consider_definition, completer);
}

/* A new result is often one that is already spoken of, such as the target of a branch. */
static void find_undefined(Completer *completer) {
    const Ir *ir = completer->ir;
    const Operand *own = ir_operand_at(ir, completer->cursor.word.start);
    U32Array users = {0};
    for (IdRef id = 1; id < ir->ids.count; id++) {
        if (ir_definition(ir, id))
            continue;
        IR_EACH_USE (use, ir, id)
            array_push(&users, use->inst);
        IR_EACH_ANNOTATION (use, ir, id)
            array_push(&users, use->inst);
    }
    ir_sort(ir, &users);
    uint32_t above = 0;
    while (above < users.count &&
           ir_span(ir, users.items[above]).start < completer->cursor.word.start)
        above++;
    for (uint32_t i = 0; i < users.count; i++) {
        InstRef user = users.items[i < above ? above - 1 - i : i];
        for (uint32_t k = 0; k < ir_inst(ir, user)->operand_count; k++) {
            const Operand *operand = ir_operands(ir, user) + k;
            if (operand != own && operand->form == FORM_ID && !ir_definition(ir, operand->value))
                consider_id(completer, operand->value);
        }
    }
    array_free(&users);
}

/* Narrows the word to the name between two bars. */
static void enter_mask(Completer *completer, const GrammarTable *bits) {
    Cursor *cursor = &completer->cursor;
    for (const char *bar; (bar = memchr(cursor->typed.data, '|', cursor->typed.length));) {
        size_t length = (size_t)(bar - cursor->typed.data);
        const GrammarEntry *entry = grammar_by_name(bits, str_slice(cursor->typed, 0, length));
        completer->mask_bits |= entry ? entry->value : 0;
        completer->mask_goes_on = true;
        cursor->typed = str_slice(cursor->typed, length + 1, cursor->typed.length);
        cursor->word.start += (uint32_t)length + 1;
    }
    cursor->word.end = text_find(completer->ir->text, cursor->word, '|');
}

static void find_operands(Completer *completer) {
    const Ir *ir = completer->ir;
    const Cursor *cursor = &completer->cursor;
    const Inst *inst = ir_inst(ir, cursor->inst);
    bool has_grammar = inst->opcode != OPCODE_UNKNOWN && !(inst->flags & INST_RAW);
    if (!has_grammar) {
        if (str_starts_with(cursor->typed, STR("%")))
            find_ids(completer, NULL);
        return;
    }
    Pattern pattern;
    ir_pattern(ir, cursor->inst, cursor->operand, &pattern);
    const GrammarSlot *slot = pattern_peek(&pattern);
    if (!slot)
        return;
    completer->category = grammar.kinds[slot->kind].category;
    if (completer->category == KIND_MASK && cursor->typed.length)
        enter_mask(completer, &grammar.kinds[slot->kind].enumerants);
    if (completer->category == KIND_ID || completer->category == KIND_RESULT_TYPE)
        find_ids(completer, slot);
    else
        vocabulary_operands(ir, cursor, slot, consider_name, completer);
}

/* Letters and digits only, so that nothing needs a snippet's escapes. */
static void write_placeholder(Builder *out, const GrammarSlot *slot, unsigned number) {
    const GrammarKind *kind = &grammar.kinds[slot->kind];
    const char *name = kind->category == KIND_RESULT_TYPE ? "type"
                       : *slot->name                      ? slot->name
                                                          : kind->name;
    bool is_id = kind->category == KIND_ID || kind->category == KIND_RESULT_TYPE;
    const char *quote = kind->category == KIND_STRING ? "\"" : "";
    builder_format(out, " %s${%u:%s", quote, number, is_id ? "%" : "");
    for (; *name && *name != ','; name++)
        if (ascii_is_letter(*name) || ascii_is_digit(*name))
            builder_char(out, *name);
    builder_format(out, "}%s", quote);
}

static Str opcode_snippet(const Completer *completer, const GrammarEntry *opcode) {
    Builder snippet = {0};
    unsigned number = 0;
    if (grammar_has_result(opcode) && !completer->cursor.has_result)
        builder_format(&snippet, "%%${%u:result} = ", ++number);
    builder_text(&snippet, opcode->name);
    for (uint32_t i = 0; completer->cursor.is_last && i < opcode->slot_count; i++) {
        const GrammarSlot *slot = &opcode->slots[i];
        if (!slot->quantifier && grammar.kinds[slot->kind].category != KIND_RESULT)
            write_placeholder(&snippet, slot, ++number);
    }
    return builder_finish(&snippet, completer->arena);
}

static Completion complete_name(const Completer *completer, SpecItem spec) {
    const Ir *ir = completer->ir;
    const char *summary = spec_summary(spec);
    Str name = str_of(spec.entry->name);
    if (completer->category == KIND_SPEC_OPCODE)
        name = without_op(name);
    Completion item = {
        .label = name, .detail = str_of(summary ? summary : ""), .insert = name, .spec = spec};
    if (completer->cursor.kind == CURSOR_OPCODE && completer->snippets) {
        item.insert = opcode_snippet(completer, spec.entry);
        item.is_snippet = item.insert.length > name.length;
    } else if (completer->category == KIND_EXTENDED_OPCODE &&
               !ir_import(ir, ir_arg_id(ir, completer->cursor.inst, 0)).takes_names) {
        item.insert = str_format(completer->arena, "%u", spec.entry->value);
    }
    return item;
}

static Completion complete_id(const Completer *completer, const Candidate *candidate) {
    const Ir *ir = completer->ir;
    InstRef definition = ir_definition(ir, candidate->id);
    Str name = ir_id_name(ir, candidate->id);
    Completion item = {.label = name, .insert = name, .role = role_of(ir, definition)};
    item.detail = definition ? outline_detail(completer->arena, completer->module, definition)
                             : STR("not defined yet");
    if (candidate->alias.length) {
        Builder filter = {0};
        builder_char(&filter, '%');
        markup_line(&filter, candidate->alias, UINT8_MAX);
        item.filter = builder_finish(&filter, completer->arena);
    }
    return item;
}

/* A number is no abbreviation: %7 does not go on to %76 where it fits, or may be defined later. */
static bool is_whole_number(const Completer *completer) {
    const Ir *ir = completer->ir;
    IdRef id = ir_find_id(ir, completer->cursor.typed);
    if (completer->cursor.kind != CURSOR_OPERAND || !id || !ir_is_numbered(ir, id))
        return false;
    if (!ir_definition(ir, id))
        return completer->expectation.reach != REACH_DOMINATING;
    ARRAY_EACH (candidate, completer->ranks[rank_of(MATCH_EXACT, FIT_USUAL)])
        if (candidate->id == id)
            return true;
    return false;
}

Completions completion_at(Arena *arena, Module *module, uint32_t offset, bool snippets) {
    const Ir *ir = module_ir(module);
    Completions places;
    if (places_complete(arena, ir, offset, &places))
        return places;
    Completer completer = {.arena = arena,
                           .module = module,
                           .ir = ir,
                           .cursor = cursor_at(ir, offset),
                           .snippets = snippets};
    Str word = text_view(ir->text, completer.cursor.word);
    if (word.length &&
        (memchr(word.data, '"', word.length) || memchr(word.data, '\\', word.length)))
        return (Completions){0};
    if (completer.cursor.kind == CURSOR_RESULT)
        find_undefined(&completer);
    else if (completer.cursor.kind == CURSOR_OPCODE)
        vocabulary_opcodes(ir, &completer.cursor, consider_name, &completer);
    else if (completer.cursor.kind == CURSOR_OPERAND)
        find_operands(&completer);

    bool is_finished = word.length == completer.cursor.typed.length && is_whole_number(&completer);
    ARRAY(Completion) items = {0};
    for (size_t rank = COUNT_OF(completer.ranks); rank-- > 0;) {
        ARRAY_EACH (candidate, completer.ranks[rank]) {
            if (!candidate->id)
                array_push(&items, complete_name(&completer, candidate->spec));
            else if (items.count < COMPLETION_MAX_IDS)
                array_push(&items, complete_id(&completer, candidate));
        }
        array_free(&completer.ranks[rank]);
    }
    if (is_finished)
        items.count = 0;
    map_free(&completer.seen);
    return (Completions){ARENA_TAKE(arena, items), items.count, completer.cursor.word};
}
