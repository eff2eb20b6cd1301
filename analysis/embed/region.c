#include "analysis/embed/likeness.h"
#include "analysis/embed/state.h"
#include "analysis/syntax/lexer.h"

uint32_t region_id(const HostRegion *region) {
    return region->id;
}

uint32_t region_index(const HostRegion *region) {
    return region->number - 1;
}

uint32_t region_revision(const HostRegion *region) {
    return region->revision;
}

uint32_t region_host_start(const HostRegion *region) {
    uint32_t last = 0;
    for (uint32_t place = 0; place < region_recipe(region)->part_count; place++) {
        uint32_t part = region_part(region, place);
        last = part_is_literal(part) && part > last ? part : last;
    }
    return region->host->survey.literals.items[last].span.start;
}

/* Joining */

static void add_literal(HostRegion *region, uint32_t place, Builder *text) {
    const Literal *literal = &region->host->survey.literals.items[region_part(region, place)];
    Str bytes = text_view(region->host->text, literal->span);
    uint32_t at = 0;
    do {
        Decoded piece = bytes.length ? literal_decode(literal, bytes, at) : (Decoded){0, STR("")};
        uint32_t start = (uint32_t)text->length;
        /* What follows a hole is no part of the hole's line if it starts an instruction. */
        if (!at && place && region_part(region, place - 1) == PART_HOLE &&
            likeness_starts_instruction(piece.text)) {
            builder_char(text, '\n');
            start++;
        }
        builder_add(text, piece.text);
        if (piece.text.length || piece.length == bytes.length)
            array_push(&region->segments,
                       (Segment){{start, (uint32_t)text->length}, {at, at + piece.length}, place});
        at += piece.length;
    } while (at < bytes.length);
}

static Builder join(HostRegion *region) {
    const Recipe *recipe = region_recipe(region);
    Builder text = {0};
    bool is_partial = recipe->extent == EXTENT_PARTIAL;
    region->segments.count = 0;
    for (uint32_t place = 0; place < recipe->part_count; place++) {
        uint32_t part = region_part(region, place);
        if (part_is_literal(part))
            add_literal(region, place, &text);
        else
            builder_text(&text, part == PART_HOLE ? LEXER_HOLE : "\n");
        is_partial |= part == PART_HOLE;
    }
    if (!region->segments.count)
        array_push(&region->segments, (Segment){0});
    /* To the analyses, a fragment is a module with a hole for all that is missing. */
    if (is_partial || (recipe->extent == EXTENT_UNSAID && !likeness_is_whole(builder_view(&text))))
        builder_text(&text, "\n" LEXER_HOLE);
    return text;
}

static uint32_t host_line_of(const void *data, uint32_t offset) {
    const HostRegion *region = data;
    return text_line_of(region->host->text, region_host_span(region, (Span){offset, offset}).start);
}

Module *region_module(HostRegion *region) {
    if (region_is_current(region))
        return region->module;
    Builder joined = join(region);
    region->joined_revision = region->revision;
    region->origin = (TextOrigin){host_line_of, region, region_recipe(region)->target,
                                  .has_holes = region_recipe(region)->extent != EXTENT_WHOLE};
    if (region->module) {
        TextEdit edit = text_difference(module_ir(region->module)->text, builder_view(&joined));
        const IrChanges *changes = module_edit(region->module, edit.span, edit.text);
        Span written = {edit.span.start, edit.span.start + (uint32_t)edit.text.length};
        tokens_note_edit(&region->watch, module_ir(region->module), written, changes);
        builder_free(&joined);
    } else {
        Text *text = text_adopt(joined.data, (Span){0, (uint32_t)joined.length});
        text_set_origin(text, &region->origin);
        HostFile *host = region->host;
        host->rules = host->rules ? host->rules : rules_new();
        region->module = module_open_with_rules(text, NULL, host->rules);
    }
    return region->module;
}

void region_release(HostRegion *region) {
    if (region->module)
        module_close(region->module);
    region->module = NULL;
    tokens_unwatch(&region->watch);
}

void region_free(HostRegion *region) {
    region_release(region);
    array_free(&region->segments);
    free(region);
}

/* Mapping */

const Segment *region_segment_at(const HostRegion *region, uint32_t offset) {
    uint32_t low = 0, high = region->segments.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(region->segments.items[middle].span.start <= offset ? &low : &high) = middle;
    }
    return &region->segments.items[low];
}

/* The offset of `to` that matches one of `from`. They are equally long but for an escape. */
static uint32_t carry(uint32_t offset, Span from, Span to) {
    if (offset >= from.end)
        return to.end;
    uint32_t carried = to.start + (offset > from.start ? offset - from.start : 0);
    return carried < to.end ? carried : to.end;
}

uint32_t region_map(const HostRegion *region, const Segment *segment, uint32_t offset) {
    return region_literal(region, segment)->span.start +
           carry(offset, segment->span, segment->source);
}

/* Between two literals, a place belongs with the rest of its line. */
static const Segment *segment_of_place(const HostRegion *region, uint32_t offset) {
    const Segment *after = region_segment_at(region, offset);
    const Segment *before = region_segment_at(region, offset ? offset - 1 : 0);
    if (before->span.end != offset || before->span.start == offset)
        return after;
    uint32_t end = region_map(region, before, offset);
    const Text *host = region->host->text;
    bool is_escape = before->source.end - before->source.start > offset - before->span.start;
    return text_byte(host, end - 1) == (is_escape ? 'n' : '\n') ? after : before;
}

Span region_host_span(const HostRegion *region, Span span) {
    if (span.start == span.end) {
        uint32_t place = region_map(region, segment_of_place(region, span.start), span.start);
        return (Span){place, place};
    }
    const Segment *first = region_segment_at(region, span.start);
    Span mapped = {region_map(region, first, span.start),
                   region_map(region, region_segment_at(region, span.end - 1), span.end)};
    if (mapped.end < mapped.start)
        mapped.end = region_literal(region, first)->span.end;
    return mapped;
}

uint32_t region_offset_in(const HostRegion *region, const Literal *literal, uint32_t host_offset) {
    uint32_t offset = host_offset > literal->span.start ? host_offset - literal->span.start : 0;
    uint32_t low = 0, high = region->segments.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        const Segment *segment = &region->segments.items[middle];
        bool starts_literal = segment[-1].place != segment->place;
        bool is_before = segment->place != literal->place
                             ? segment->place < literal->place
                             : starts_literal || segment->source.start <= offset;
        *(is_before ? &low : &high) = middle;
    }
    const Segment *segment = &region->segments.items[low];
    return carry(offset, segment->source, segment->span);
}

uint32_t region_offset(const HostRegion *region, uint32_t host_offset) {
    const HostFile *host = region->host;
    uint32_t index = host_literal_from(host, host_offset);
    index -= index == host->survey.literals.count;
    return region_offset_in(region, &host->survey.literals.items[index], host_offset);
}

bool region_shows(const HostRegion *region, const Diagnostic *diagnostic, Map *seen) {
    const Segment *segment = region_segment_at(region, diagnostic->span.start);
    if (!region_literal(region, segment)->is_shared)
        return true;
    uint64_t key = map_pair(region_map(region, segment, diagnostic->span.start),
                            str_hash(diagnostic->message));
    if (diagnostic_kind(diagnostic->code)->severity == SEVERITY_FADED || map_get(seen, key))
        return false;
    map_put(seen, key, true);
    return true;
}
