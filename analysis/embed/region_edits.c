/* Turns edits of a region's module into edits of the host. */
#include "analysis/base/scan.h"
#include "analysis/embed/state.h"

#define CLOSES_LITERAL "The new text would end the string or block that holds the assembly."
#define CROSSES_HOLE "This would change text that is not written out in a string."
#define IS_SHARED "This would change a string that other modules in this file use too."

typedef enum { PURPOSE_REWRITE, PURPOSE_COSMETIC, PURPOSE_TYPING } EditPurpose;

typedef struct QuotedEdit {
    TextEdit edit;
    const Literal *literal;
    uint32_t serial;
} QuotedEdit;

typedef struct Quoter {
    Arena *arena;
    const HostRegion *region;
    EditPurpose purpose;
    ARRAY(QuotedEdit) edits;
} Quoter;

static const char *add_edit(Quoter *quoter, const Literal *literal, Span span, Str text) {
    const HostRegion *region = quoter->region;
    if (literal->is_shared &&
        (quoter->purpose == PURPOSE_REWRITE || literal->owner != region->number))
        return IS_SHARED;
    /* The closing fence has a margin of its own. */
    if (literal->margin && span.end == literal->span.end)
        return CLOSES_LITERAL;
    Builder quoted = {0};
    literal_encode(literal, region->host->text, text, &quoted);
    array_push(
        &quoter->edits,
        (QuotedEdit){{span, builder_finish(&quoted, quoter->arena)}, literal, quoter->edits.count});
    return NULL;
}

/* Text that goes between two literals joins the first, unless that is shared. */
static const Segment *segment_for_insertion(const HostRegion *region, uint32_t offset) {
    const Segment *segment = region_segment_at(region, offset);
    bool follows_another = segment != region->segments.items && segment[-1].span.end == offset &&
                           segment[-1].place != segment->place;
    return follows_another && !region_literal(region, segment - 1)->is_shared ? segment - 1
                                                                              : segment;
}

/* Deletes from each literal that the span covers, and puts the new text in the first. */
static const char *quote(Quoter *quoter, TextEdit edit) {
    const HostRegion *region = quoter->region;
    const Segment *end = region->segments.items + region->segments.count;
    const Segment *first = edit.span.start == edit.span.end
                               ? segment_for_insertion(region, edit.span.start)
                               : region_segment_at(region, edit.span.start);
    for (uint32_t at = edit.span.start;; edit.text = STR("")) {
        if (first == end || at < first->span.start || at > first->span.end)
            return CROSSES_HOLE;
        const Segment *last = first;
        while (last + 1 != end && last[1].place == first->place &&
               last[1].span.start <= edit.span.end)
            last++;
        Span span = {region_map(region, first, at), region_map(region, last, edit.span.end)};
        const char *refusal = add_edit(quoter, region_literal(region, first), span, edit.text);
        if (refusal || edit.span.end <= last->span.end)
            return refusal;
        at = last->span.end;
        first = last + 1;
    }
}

static int compare_edits(const void *left, const void *right) {
    const QuotedEdit *a = left, *b = right;
    if (a->edit.span.start != b->edit.span.start)
        return a->edit.span.start < b->edit.span.start ? -1 : 1;
    return a->serial < b->serial ? -1 : a->serial > b->serial;
}

/* Whether the literal, so edited, still ends at its own closing delimiter. */
static bool stays_open(Str source, const Literal *literal, TextEdits edits) {
    Builder edited = {0};
    uint32_t done = literal_opening(literal);
    ARRAY_EACH (edit, edits) {
        builder_add(&edited, str_slice(source, done, edit->span.start));
        builder_add(&edited, edit->text);
        done = edit->span.end;
    }
    builder_add(&edited, str_slice(source, done, literal->span.end));
    size_t length = edited.length - (literal->span.start - literal_opening(literal));
    size_t after = literal->span.end;
    builder_add(&edited, scan_line(source, &after));
    bool is_same = literal_measure(literal, builder_view(&edited)) == length;
    builder_free(&edited);
    return is_same;
}

/* Whether this text would close the literal wherever it went. */
static bool holds_closer(Str source, const Literal *literal, Str text) {
    Builder probe = {0};
    Str opening = str_slice(source, literal_opening(literal), literal->span.start);
    builder_add(&probe, opening);
    builder_add(&probe, str_slice(opening, 0, literal->margin));
    builder_add(&probe, text);
    bool closes = literal_measure(literal, builder_view(&probe)) < literal->margin + text.length;
    builder_free(&probe);
    return closes;
}

/* Checks each literal with all of its edits, since a delimiter can be made of several. */
static HostEdits finish(Quoter *quoter) {
    Str source = host_source(quoter->region->host);
    TextEdit *edits = ARENA_NEW(quoter->arena, TextEdit, quoter->edits.count);
    uint32_t count = 0, first = 0;
    if (quoter->edits.count)
        qsort(quoter->edits.items, quoter->edits.count, sizeof(QuotedEdit), compare_edits);
    ARRAY_EACH (next, quoter->edits) {
        if (quoter->purpose != PURPOSE_COSMETIC ||
            !holds_closer(source, next->literal, next->edit.text))
            edits[count++] = next->edit;
        if (next + 1 != next_end && next[1].literal == next->literal)
            continue;
        if (!stays_open(source, next->literal, (TextEdits){edits + first, count - first})) {
            if (quoter->purpose != PURPOSE_COSMETIC)
                return (HostEdits){.refusal = CLOSES_LITERAL};
            count = first;
        }
        first = count;
    }
    return (HostEdits){.edits = {edits, count}};
}

/* The line may go on in text that is not known, which a lost blank would join, and a comment hide.
 */
static bool reaches_hole(const HostRegion *region, TextEdit edit) {
    const Segment *segment = region_segment_at(region, edit.span.end);
    return edit.span.end < segment->span.start || edit.span.end >= segment->span.end;
}

static HostEdits quote_all(Arena *arena, const HostRegion *region, TextEdits edits,
                           EditPurpose purpose) {
    Quoter quoter = {.arena = arena, .region = region, .purpose = purpose};
    const char *refusal = NULL;
    for (uint32_t i = 0; i < edits.count && !refusal; i++) {
        uint32_t before = quoter.edits.count;
        refusal = purpose == PURPOSE_COSMETIC && reaches_hole(region, edits.items[i])
                      ? CROSSES_HOLE
                      : quote(&quoter, edits.items[i]);
        if (refusal && purpose == PURPOSE_COSMETIC) {
            quoter.edits.count = before;
            refusal = NULL;
        }
    }
    HostEdits result = refusal ? (HostEdits){.refusal = refusal} : finish(&quoter);
    array_free(&quoter.edits);
    return result;
}

HostEdits region_host_edits(Arena *arena, const HostRegion *region, TextEdits edits) {
    return quote_all(arena, region, edits, PURPOSE_REWRITE);
}

TextEdits region_cosmetic_edits(Arena *arena, const HostRegion *region, TextEdits edits) {
    return quote_all(arena, region, edits, PURPOSE_COSMETIC).edits;
}

HostEdits region_typed_edit(Arena *arena, const HostRegion *region, TextEdit edit) {
    Quoter quoter = {.arena = arena, .region = region, .purpose = PURPOSE_TYPING};
    HostEdits result = {.refusal = quote(&quoter, edit)};
    const QuotedEdit *quoted = quoter.edits.items;
    if (!result.refusal && quoter.edits.count != 1)
        result.refusal = CROSSES_HOLE;
    else if (!result.refusal &&
             holds_closer(host_source(region->host), quoted->literal, quoted->edit.text))
        result.refusal = CLOSES_LITERAL;
    else if (!result.refusal)
        result.edits = (TextEdits){arena_copy(arena, &quoted->edit, 1, sizeof(TextEdit)), 1};
    array_free(&quoter.edits);
    return result;
}
