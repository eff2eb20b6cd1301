/* What a HostFile and its regions are made of. Private to embed/. */
#pragma once
#include "analysis/embed/host.h"
#include "analysis/embed/survey.h"
#include "analysis/eval/rules/rules.h"
#include "analysis/ide/navigation/tokens.h"

/* A run of the module's text that comes from one place. An escape is a segment by itself. */
typedef struct Segment {
    Span span;      /* in the module */
    Span source;    /* from the start of its literal, so that edits elsewhere leave it alone */
    uint32_t place; /* which of the recipe's parts that literal is */
} Segment;

struct HostRegion {
    HostFile *host;
    uint32_t id, number; /* the number is its recipe's, from 1, as in Literal.owner */
    uint32_t revision, joined_revision;
    Module *module;
    TextOrigin origin;
    TokenWatch watch;
    bool was_typed_in;       /* since the last host_take_changes */
    ARRAY(Segment) segments; /* none for holes; an empty one for an empty literal */
};

struct HostFile {
    Text *text;
    HostLanguage language;
    bool is_surveyed;   /* else the survey is an old one, with its spans moved by the edits */
    bool lacks_opcodes; /* so it has no regions, wherever its strings are */
    HostScan survey;
    ARRAY(HostRegion *) regions; /* by their numbers */
    RuleBook *rules;             /* for all their modules; made with the first */
    uint32_t last_id;
    uint64_t generation;
    uint32_t unchanged_head, unchanged_tail; /* in bytes, for host_take_changes */
};

static inline Str host_source(const HostFile *host) {
    return text_view(host->text, (Span){0, text_length(host->text)});
}

static inline bool region_is_current(const HostRegion *region) {
    return region->module && region->joined_revision == region->revision;
}

static inline const Recipe *region_recipe(const HostRegion *region) {
    return &region->host->survey.recipes.items[region->number - 1];
}

static inline uint32_t region_part(const HostRegion *region, uint32_t place) {
    return region->host->survey.parts.items[region_recipe(region)->first_part + place];
}

static inline const Literal *region_literal(const HostRegion *region, const Segment *segment) {
    return &region->host->survey.literals.items[region_part(region, segment->place)];
}

/* The first literal that ends at or after the offset; their count if there is none. */
uint32_t host_literal_from(const HostFile *host, uint32_t offset);
/* The last segment that starts at or before the offset, or else the first. */
const Segment *region_segment_at(const HostRegion *region, uint32_t offset);
/* The host's offset for one in the segment, or for its nearer end. */
uint32_t region_map(const HostRegion *region, const Segment *segment, uint32_t offset);
/* The module's offset for one in a literal that the region owns, or for its nearer end. */
uint32_t region_offset_in(const HostRegion *region, const Literal *literal, uint32_t host_offset);
void region_free(HostRegion *region);
