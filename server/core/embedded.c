#include "server/core/embedded.h"

#include "server/core/report.h"
#include "server/core/state.h"

enum { BYTES_PER_TICK = 32 }; /* about an instruction */

typedef enum {
    ROUTE_BY_NEEDS,
    ROUTE_NOWHERE,  /* it is for the host's own language server */
    ROUTE_TO_START, /* only to the region in which its range starts */
    ROUTE_TO_HOST,  /* the handler calls request_views */
} Route;

static Route route_of(const Method *method) {
    static const struct {
        const char *prefix;
        Route route;
    } routes[] = {
        {"textDocument/formatting", ROUTE_NOWHERE},
        {"textDocument/rangeFormatting", ROUTE_NOWHERE},
        {"textDocument/onTypeFormatting", ROUTE_NOWHERE},
        {"textDocument/documentSymbol", ROUTE_NOWHERE},
        {"textDocument/foldingRange", ROUTE_NOWHERE},
        {"textDocument/selectionRange", ROUTE_NOWHERE},
        {"textDocument/codeAction", ROUTE_TO_START},
        {"textDocument/semanticTokens/", ROUTE_TO_HOST},
    };
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        if (str_starts_with(str_of(method->name), str_of(routes[i].prefix)))
            return routes[i].route;
    return ROUTE_BY_NEEDS;
}

/* Keeps the documents of the regions that are still there. */
static void match_documents(Server *server, Document *host, HostRegions regions) {
    Document **olds = host->regions.items;
    uint32_t old_count = host->regions.count;
    Map by_id = {0};
    for (uint32_t i = 0; i < old_count; i++)
        map_put(&by_id, olds[i]->region.id, i + 1);
    host->regions = (__typeof__(host->regions)){0};
    ARRAY_EACH (region, regions) {
        uint32_t was = map_get(&by_id, region_id(*region));
        array_push(&host->regions, was ? olds[was - 1] : document_of_region(host, *region));
        if (was)
            olds[was - 1] = NULL;
    }
    for (uint32_t i = 0; i < old_count; i++) {
        if (olds[i]) {
            report_cancel(server->reporter, olds[i]);
            document_close(olds[i]);
        }
    }
    free((void *)olds);
    map_free(&by_id);
    host->generation = regions.generation;
}

Documents embedded_regions(Server *server, Document *host) {
    HostRegions regions = host_regions(host->host);
    if (regions.generation != host->generation)
        match_documents(server, host, regions);
    for (uint32_t i = 0; host->matched_revision != host->revision && i < regions.count; i++) {
        Document *document = host->regions.items[i];
        document->version = host->version;
        if (document->region.revision == region_revision(regions.items[i]))
            continue;
        document->region.revision = region_revision(regions.items[i]);
        document->revision = ++server->last_revision;
        document->report.stage = REPORT_OUTDATED;
    }
    host->matched_revision = host->revision;
    return (Documents){host->regions.items, host->regions.count};
}

Document *embedded_enter(Server *server, Document *region) {
    region->module = region_module(region->region.of);
    if (!region->checker)
        region->checker = checker_new(region->module, (CheckOptions){0});
    if (region->report.stage == REPORT_OUTDATED)
        report_schedule(server->reporter, region);
    return region;
}

static Document *enter(Server *server, Document *host, const HostRegion *region) {
    return embedded_enter(server, embedded_regions(server, host).items[region_index(region)]);
}

Document *embedded_region_at(Server *server, Document *host, uint32_t offset) {
    const HostRegion *region = host_region_at(host->host, offset);
    return region ? enter(server, host, region) : NULL;
}

static DocumentViews views_of(Request *request, Document *host, Span span, StretchKind kind) {
    Stretches stretches = host_stretches(request->arena, host->host, span, kind, request->ir->pace);
    DocumentView *views = ARENA_NEW(request->arena, DocumentView, stretches.count);
    for (uint32_t i = 0; i < stretches.count; i++)
        views[i] = (DocumentView){enter(request->server, host, stretches.items[i].region),
                                  stretches.items[i].span};
    return (DocumentViews){views, stretches.count};
}

DocumentViews request_views(Request *request, Span span) {
    if (request->document->host)
        return views_of(request, request->document, span, STRETCH_OF_ONE_LITERAL);
    DocumentView view = {request->document, span};
    return (DocumentViews){arena_copy(request->arena, &view, 1, sizeof view), 1};
}

static void run_at(Request *request, const Method *method, Span span) {
    Document *host = request->document;
    Document *region = embedded_region_at(request->server, host, span.start);
    if (!region)
        return;
    request_use(request, region);
    request->offset = region_offset(region->region.of, span.start);
    if (method->needs == NEEDS_RANGE) {
        bool ends_inside = host_region_at(host->host, span.end) == region->region.of;
        uint32_t end = ends_inside ? region_offset(region->region.of, span.end) : 0;
        request->span = (Span){request->offset, end > request->offset ? end : request->offset};
    }
    method->handle(request);
}

/* An answer that is no list cannot be joined with others, so the first stands. */
static void run_on_each(Request *request, const Method *method) {
    Writer *out = request->out, list = {0}, answer = {0};
    Pace *pace = request->ir->pace;
    DocumentViews views = views_of(request, request->document, request->span, STRETCH_JOINED);
    request->out = &answer;
    writer_array(&list, NULL);
    ARRAY_EACH (view, views) {
        if (!pace_advance(pace, (view->span.end - view->span.start) / BYTES_PER_TICK + 1))
            break;
        request_use(request, view->document);
        request->span = view->span;
        method->handle(request);
        if (request->error || (answer.bytes.length && !writer_splice(&list, &answer)))
            break;
    }
    writer_end_array(&list);
    writer_nested(out, NULL, answer.bytes.length ? &answer : &list);
    builder_free(&list.bytes);
    request->out = out;
}

void embedded_dispatch(Request *request, const Method *method) {
    Route route = route_of(method);
    Position position;
    if (route == ROUTE_NOWHERE)
        return;
    if (route == ROUTE_TO_HOST) {
        method->handle(request);
    } else if (route == ROUTE_TO_START) {
        run_at(request, method, request->span);
    } else if (method->needs != NEEDS_RANGE &&
               position_read(json_object_get(request->params, "position"), &position)) {
        uint32_t offset = document_offset(request->document, position);
        run_at(request, method, (Span){offset, offset});
    } else if (embedded_regions(request->server, request->document).count) {
        run_on_each(request, method);
    }
}
