/* One module inside a host file, and the way between its offsets and the host's.
 * Its text is that of its literals, unquoted and joined, with a hole for whatever is not known.
 * Offsets are those of the module that region_module last gave. */
#pragma once
#include "analysis/check/diagnostic.h"
#include "analysis/flow/module.h"

typedef struct HostRegion HostRegion;

/* Never that of another region of the file, and kept through edits. */
uint32_t region_id(const HostRegion *region);
/* Its place in host_regions. */
uint32_t region_index(const HostRegion *region);
/* Never 0. Changes whenever its text may have. */
uint32_t region_revision(const HostRegion *region);
/* Where its last literal starts, which is where people look for it. */
uint32_t region_host_start(const HostRegion *region);
/* Opens the module, or brings it up to date. The region owns it. Its work never gives way. */
Module *region_module(HostRegion *region);
/* Closes the module, to save memory. Offsets can still be mapped. */
void region_release(HostRegion *region);

/* Logarithmic time. A span that leaves its first literal for an earlier one is cut there. */
Span region_host_span(const HostRegion *region, Span span);
/* For an offset of the host that the region answers for. */
uint32_t region_offset(const HostRegion *region, uint32_t host_offset);

typedef struct HostEdits {
    TextEdits edits;     /* of the host; none if there is a refusal */
    const char *refusal; /* a sentence */
} HostEdits;

/* The edits of the host that change the module so, quoted as the host needs. None touches a byte
 * outside the region's literals, closes one of them, or changes another region. */
HostEdits region_host_edits(Arena *arena, const HostRegion *region, TextEdits edits);
/* For edits that each stand alone, as of layout and comments: leaves out those that would be
 * refused. A shared literal takes them from the region that answers for it. */
TextEdits region_cosmetic_edits(Arena *arena, const HostRegion *region, TextEdits edits);
/* For what a person types, which may go in a shared literal. Gives one edit, and takes time
 * only for its text. */
HostEdits region_typed_edit(Arena *arena, const HostRegion *region, TextEdit edit);

/* Whether to show a region's diagnostic. In text that regions share, each is shown once, and
 * nothing is faded. `seen` starts zeroed, and serves all regions of the file. */
bool region_shows(const HostRegion *region, const Diagnostic *diagnostic, Map *seen);
