#include "analysis/base/scan.h"
#include "analysis/embed/likeness.h"
#include "analysis/embed/state.h"

static const struct {
    const char *ids, *endings[4];
    void (*survey)(HostScan *survey, Str source);
} languages[] = {
    [HOST_CPP] = {"cpp ", {".cpp", ".cc", ".cxx"}, survey_cpp},
    [HOST_AMBER] = {"amber ", {".amber", ".vkscript"}, survey_amber},
    [HOST_MARKDOWN] = {"markdown ", {".md"}, survey_markdown},
};

HostLanguage host_language_of_path(Str path) {
    for (HostLanguage language = HOST_CPP; language < COUNT_OF(languages); language++)
        for (const char *const *ending = languages[language].endings; *ending; ending++)
            if (str_has_ending(path, *ending))
                return language;
    return HOST_NONE;
}

HostLanguage host_language_of_id(Str id) {
    for (HostLanguage language = HOST_CPP; language < COUNT_OF(languages); language++)
        if (scan_is_one_of(id, languages[language].ids))
            return language;
    return HOST_NONE;
}

HostFile *host_open(Text *text, HostLanguage language) {
    HostFile *host = memory_zeroed(1, sizeof *host);
    *host = (HostFile){.text = text, .language = language};
    return host;
}

void host_close(HostFile *host) {
    ARRAY_EACH (region, host->regions)
        region_free(*region);
    array_free(&host->regions);
    rules_free(host->rules);
    survey_free(&host->survey);
    text_free(host->text);
    free(host);
}

HostLanguage host_language(const HostFile *host) {
    return host->language;
}

const Text *host_text(const HostFile *host) {
    return host->text;
}

uint32_t host_literal_from(const HostFile *host, uint32_t offset) {
    uint32_t low = 0, high = host->survey.literals.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (host->survey.literals.items[middle].span.end < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* What has changed */

static void note_change(HostFile *host, Span span) {
    uint32_t tail = text_length(host->text) - span.end;
    host->unchanged_head = span.start < host->unchanged_head ? span.start : host->unchanged_head;
    host->unchanged_tail = tail < host->unchanged_tail ? tail : host->unchanged_tail;
}

static void note_changed_region(HostFile *host, const HostScan *survey, uint32_t number) {
    const Recipe *recipe = &survey->recipes.items[number - 1];
    for (uint32_t i = 0; i < recipe->part_count; i++) {
        uint32_t part = survey->parts.items[recipe->first_part + i];
        if (part_is_literal(part) && survey->literals.items[part].owner == number)
            note_change(host, survey->literals.items[part].span);
    }
}

/* The first time, that is the whole region. From then on its tokens are watched. */
static void note_typing(HostFile *host, HostRegion *region) {
    const Ir *ir = module_ir(region_module(region));
    if (!region->watch.is_on) {
        note_changed_region(host, &host->survey, region->number);
    } else if (region->watch.is_edited) {
        Span span = tokens_changed(&region->watch, ir);
        const Segment *end = region->segments.items + region->segments.count;
        for (const Segment *segment = region_segment_at(region, span.start);
             segment != end && segment->span.start <= span.end; segment++)
            note_change(host, (Span){region_map(region, segment, span.start),
                                     region_map(region, segment, span.end)});
    }
    tokens_watch(&region->watch, ir);
    region->was_typed_in = false;
}

Span host_take_changes(HostFile *host) {
    HostRegions regions = host_regions(host);
    ARRAY_EACH (region, regions)
        if ((*region)->was_typed_in)
            note_typing(host, *region);
    uint32_t length = text_length(host->text);
    Span span = host->unchanged_head > length
                    ? (Span){length, length}
                    : (Span){host->unchanged_head, length - host->unchanged_tail};
    host->unchanged_head = host->unchanged_tail = UINT32_MAX;
    return span;
}

/* Editing */

/* Whether the literal, which has been edited inside, is still all that it was to its region. */
static bool keeps_its_role(const HostFile *host, const Literal *literal) {
    Literal measured = *literal;
    return literal->owner && literal->readers == 1 && !literal->is_shared &&
           survey_measure(&measured, host_source(host)) && measured.span.end == literal->span.end &&
           likeness_is_assembly(&host->survey, &host->survey.recipes.items[literal->owner - 1],
                                host_source(host));
}

/* Moves the literals from `first` on to where the edit has put them. */
static void move_literals(HostFile *host, uint32_t first, Span old, uint32_t new_end) {
    Literal *literal = host->survey.literals.items + first;
    Literal *end = host->survey.literals.items + host->survey.literals.count;
    uint32_t growth = new_end - old.end; /* may wrap */
    for (; literal != end && literal->span.start <= old.end; literal++) {
        literal->is_edited = true;
        literal->span.start = literal->span.start <= old.start ? literal->span.start : new_end;
        literal->span.end = literal->span.end >= old.end ? literal->span.end + growth : new_end;
    }
    for (; literal != end; literal++)
        literal->span = (Span){literal->span.start + growth, literal->span.end + growth};
}

void host_edit(HostFile *host, Span span, Str replacement) {
    uint32_t new_end = span.start + (uint32_t)replacement.length;
    text_replace(host->text, span, replacement);
    uint32_t length = text_length(host->text);
    text_move_gap(host->text, span.start < length / 2 ? 0 : length);
    note_change(host, (Span){span.start, new_end});
    if (host->lacks_opcodes) {
        Span around = {span.start < 2 ? 0 : span.start - 2,
                       new_end + 2 < length ? new_end + 2 : length};
        host->is_surveyed = host->lacks_opcodes =
            !likeness_has_opcode(text_view(host->text, around));
    }
    uint32_t first = host_literal_from(host, span.start);
    if (first == host->survey.literals.count) {
        host->is_surveyed = host->lacks_opcodes;
        return;
    }
    Literal *literal = &host->survey.literals.items[first];
    bool is_inside = literal->span.start <= span.start && span.end <= literal->span.end;
    move_literals(host, first, span, new_end);
    host->is_surveyed = host->is_surveyed && is_inside && keeps_its_role(host, literal);
    if (host->is_surveyed) {
        literal->is_edited = false;
        host->regions.items[literal->owner - 1]->revision++;
        host->regions.items[literal->owner - 1]->was_typed_in = true;
    }
}

/* Surveying again */

static bool is_same_part(const HostScan *old, uint32_t was, const HostScan *fresh, uint32_t now) {
    if (!part_is_literal(was) || !part_is_literal(now))
        return was == now;
    const Literal *a = &old->literals.items[was], *b = &fresh->literals.items[now];
    return !a->is_edited && a->span.start == b->span.start && a->span.end == b->span.end &&
           a->quoting == b->quoting && a->margin == b->margin && a->is_shared == b->is_shared;
}

static bool is_same_recipe(const HostScan *old, const Recipe *was, const HostScan *fresh,
                           const Recipe *now) {
    bool is_same = was->part_count == now->part_count && was->extent == now->extent &&
                   was->target == now->target;
    for (uint32_t i = 0; is_same && i < now->part_count; i++)
        is_same = is_same_part(old, old->parts.items[was->first_part + i], fresh,
                               fresh->parts.items[now->first_part + i]);
    return is_same;
}

/* Tells regions apart by where their literals start, so that one keeps its key while it is typed
 * in. Two that join the same literals have one key, and the second is made anew each time. */
static uint64_t key_of(const HostScan *survey, const Recipe *recipe) {
    uint32_t hash = 0;
    for (uint32_t i = 0; i < recipe->part_count; i++) {
        uint32_t part = survey->parts.items[recipe->first_part + i];
        if (part_is_literal(part))
            hash = map_mix(hash, survey->literals.items[part].span.start);
    }
    return map_pair(recipe->extent == EXTENT_WHOLE, hash);
}

static void number_places(HostScan *survey) {
    for (uint32_t number = 1; number <= survey->recipes.count; number++) {
        const Recipe *recipe = &survey->recipes.items[number - 1];
        for (uint32_t place = 0; place < recipe->part_count; place++) {
            uint32_t part = survey->parts.items[recipe->first_part + place];
            if (part_is_literal(part) && survey->literals.items[part].owner == number)
                survey->literals.items[part].place = place;
        }
    }
}

/* Gives each recipe of the new survey the old region that was in its place, or a new one. */
static void match_regions(HostFile *host, const HostScan *old) {
    const HostScan *fresh = &host->survey;
    HostRegion **olds = host->regions.items;
    Map by_key = {0};
    for (uint32_t i = 0; i < old->recipes.count; i++)
        map_put(&by_key, key_of(old, &old->recipes.items[i]), i + 1);
    host->regions = (__typeof__(host->regions)){0};
    ARRAY_EACH (recipe, fresh->recipes) {
        uint32_t was = map_get(&by_key, key_of(fresh, recipe));
        HostRegion *region = was ? olds[was - 1] : NULL;
        bool is_same = region && is_same_recipe(old, &old->recipes.items[was - 1], fresh, recipe);
        if (region) {
            olds[was - 1] = NULL;
        } else {
            region = memory_zeroed(1, sizeof *region);
            *region = (HostRegion){.host = host, .id = ++host->last_id};
        }
        array_push(&host->regions, region);
        region->number = host->regions.count;
        region->revision += !is_same;
        if (!is_same)
            note_changed_region(host, fresh, region->number);
        if (!is_same && was)
            note_changed_region(host, old, was);
    }
    for (uint32_t i = 0; i < old->recipes.count; i++) {
        if (olds[i]) {
            note_changed_region(host, old, i + 1);
            region_free(olds[i]);
        }
    }
    free((void *)olds);
    map_free(&by_key);
}

static void survey_again(HostFile *host) {
    HostScan old = host->survey;
    host->survey = (HostScan){0};
    host->lacks_opcodes = host->language == HOST_CPP && !likeness_has_opcode(host_source(host));
    if (!host->lacks_opcodes)
        languages[host->language].survey(&host->survey, host_source(host));
    number_places(&host->survey);
    match_regions(host, &old);
    survey_free(&old);
    host->is_surveyed = true;
    host->generation++;
}

/* Queries */

HostRegions host_regions(HostFile *host) {
    if (!host->is_surveyed)
        survey_again(host);
    return (HostRegions){host->regions.items, host->regions.count, host->generation};
}

HostRegion *host_region_at(HostFile *host, uint32_t offset) {
    HostRegions regions = host_regions(host);
    uint32_t index = host_literal_from(host, offset);
    if (index == host->survey.literals.count)
        return NULL;
    const Literal *literal = &host->survey.literals.items[index];
    return literal->owner && literal->span.start <= offset ? regions.items[literal->owner - 1]
                                                           : NULL;
}

/* Whether only holes lie between the two in their region. */
static bool continues(const HostRegion *region, const Literal *literal, const Literal *next) {
    uint32_t place = literal->place + 1;
    while (next->owner == literal->owner && place < next->place &&
           !part_is_literal(region_part(region, place)))
        place++;
    return next->owner == literal->owner && place == next->place;
}

Stretches host_stretches(Arena *arena, HostFile *host, Span view, StretchKind kind, Pace *pace) {
    HostRegions regions = host_regions(host);
    const Literal *literals = host->survey.literals.items;
    uint32_t count = host->survey.literals.count;
    ARRAY(Stretch) found = {0};
    for (uint32_t i = host_literal_from(host, view.start);
         i < count && literals[i].span.start <= view.end; i++) {
        if (!literals[i].owner)
            continue;
        HostRegion *region = regions.items[literals[i].owner - 1];
        if (!region_is_current(region) &&
            !pace_advance(pace, ir_count(module_ir(region_module(region)))))
            break;
        uint32_t start = region_offset_in(region, &literals[i], view.start);
        while (kind == STRETCH_JOINED && i + 1 < count && literals[i + 1].span.start <= view.end &&
               continues(region, &literals[i], &literals[i + 1]))
            i++;
        array_push(&found,
                   (Stretch){region, {start, region_offset_in(region, &literals[i], view.end)}});
    }
    return (Stretches){ARENA_TAKE(arena, found), found.count};
}

HostRegion *host_region_on_line(HostFile *host, uint64_t line) {
    const Text *text = host_text(host);
    if (!line || line > text_line_count(text))
        return NULL;
    Arena arena = {0};
    Stretches found = host_stretches(&arena, host, text_line(text, (uint32_t)line - 1),
                                     STRETCH_JOINED, &(Pace){0});
    HostRegion *region = found.count ? found.items[0].region : NULL;
    arena_free(&arena);
    return region;
}
