#include "server/cli/regions.h"

#include "analysis/syntax/number.h"

enum { MAX_LISTED_LINES = 10 };

static void enter(Input *input, HostRegion *region) {
    input->region = region;
    input->module = region ? region_module(region) : NULL;
    input->ir = region ? module_ir(input->module) : NULL;
}

static HostRegion *region_on_line(HostFile *host, const char *number) {
    uint64_t line = 0;
    bool is_number = number_parse(str_of(number), NUMBER_WORD, &line) == NUMBER_OK;
    return is_number ? host_region_on_line(host, line) : NULL;
}

static Str ask_for_line(Arena *arena, HostFile *host) {
    HostRegions regions = host_regions(host);
    if (!regions.count)
        return STR("it holds no assembly");
    Builder message = {0};
    builder_format(&message, "it holds %u modules; choose one with --line", regions.count);
    for (uint32_t i = 0; i < regions.count && i < MAX_LISTED_LINES; i++)
        builder_format(&message, "%s %u", i ? "," : "",
                       text_line_number(host_text(host), region_host_start(regions.items[i])));
    builder_text(&message, regions.count > MAX_LISTED_LINES ? ", ..." : "");
    return builder_finish(&message, arena);
}

Str regions_choose(const Invocation *invocation, Input *input) {
    const char *line = command_option(invocation, "--line");
    HostRegions regions = host_regions(input->host);
    input->chosen = line                 ? region_on_line(input->host, line)
                    : regions.count == 1 ? regions.items[0]
                                         : NULL;
    if (line && !input->chosen)
        return str_format(invocation->arena, "--line %s: there is no assembly on that line", line);
    bool takes_all = invocation->command->takes_hosts;
    if (takes_all && !input->chosen && !command_option(invocation, "--assume"))
        return (Str){0};
    if (!input->chosen)
        return ask_for_line(invocation->arena, input->host);
    enter(input, input->chosen);
    if (!takes_all && ir_is_fragment(input->ir) && invocation->command->refuses_unread_text)
        return STR("this assembly is only part of a module");
    return (Str){0};
}

bool regions_next(Input *input, uint32_t *next) {
    if (!input->host)
        return !(*next)++;
    HostRegions regions =
        input->chosen ? (HostRegions){&input->chosen, 1, 0} : host_regions(input->host);
    if (*next && input->region)
        region_release(input->region);
    enter(input, *next < regions.count ? regions.items[(*next)++] : NULL);
    return input->region;
}

TextEdits regions_edit_each(Arena *arena, Input *input, TextEdits (*make)(Arena *, const Input *)) {
    if (!input->host)
        return make(arena, input);
    ARRAY(TextEdit) all = {0};
    for (uint32_t next = 0; regions_next(input, &next);) {
        Arena scratch = {0};
        TextEdits edits = region_cosmetic_edits(&scratch, input->region, make(&scratch, input));
        ARRAY_EACH (edit, edits)
            array_push(&all, (TextEdit){edit->span, str_copy(arena, edit->text)});
        arena_free(&scratch);
    }
    text_sort_edits(all.items, all.count);
    TextEdits edits = {ARENA_ITEMS(arena, all), all.count};
    array_free(&all);
    return edits;
}
