/* A file in another language that holds assembly. Each region of it is a module of its own. */
#pragma once
#include "analysis/embed/region.h"

typedef enum { HOST_NONE, HOST_CPP, HOST_AMBER, HOST_MARKDOWN } HostLanguage;

/* By the ending of a file's name, or by an editor's name for the language. */
HostLanguage host_language_of_path(Str path);
HostLanguage host_language_of_id(Str id);

typedef struct HostFile HostFile;

/* Takes over the text. Looks for regions only when first asked. */
HostFile *host_open(Text *text, HostLanguage language);
void host_close(HostFile *host);
HostLanguage host_language(const HostFile *host);
/* Any span of it can be viewed. */
const Text *host_text(const HostFile *host);
/* After an edit inside a string that only one region reads, the regions are known at once. After
 * any other, the next query reads the file again. Regions whose text is the same are kept. */
void host_edit(HostFile *host, Span span, Str replacement);

typedef struct HostRegions {
    HostRegion *const *items; /* in the order of the text */
    uint32_t count;
    uint64_t generation; /* changes whenever the list does */
} HostRegions;

/* After an edit, call this or one of the next three before any function of a region. */
HostRegions host_regions(HostFile *host);
/* The region that answers for the offset, or null. */
HostRegion *host_region_at(HostFile *host, uint32_t offset);

/* A span of a region's module that the region answers for, as it need not for a header that it
 * shares with others. */
typedef struct Stretch {
    HostRegion *region;
    Span span;
} Stretch;

typedef struct Stretches {
    const Stretch *items;
    uint32_t count;
} Stretches;

typedef enum {
    STRETCH_JOINED,         /* as long as can be */
    STRETCH_OF_ONE_LITERAL, /* so that none of the host's own text lies inside */
} StretchKind;

/* Those in a span of the host, in the host's order. Brings their modules up to date, and gives way
 * between them. */
Stretches host_stretches(Arena *arena, HostFile *host, Span view, StretchKind kind, Pace *pace);
/* The first that has assembly on the line, which counts from 1; or null. */
HostRegion *host_region_on_line(HostFile *host, uint64_t line);
/* Covers every edit since the last call, and every token that one may have changed. */
Span host_take_changes(HostFile *host);
