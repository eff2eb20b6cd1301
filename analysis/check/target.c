#include "analysis/check/target.h"

#include "analysis/base/memory.h"
#include "analysis/base/scan.h"

/* The universal environments come first, by version. */
static const Environment environments[] = {
    {"spv1.0", TARGET_VERSION(0)},
    {"spv1.1", TARGET_VERSION(1)},
    {"spv1.2", TARGET_VERSION(2)},
    {"spv1.3", TARGET_VERSION(3)},
    {"spv1.4", TARGET_VERSION(4)},
    {"spv1.5", TARGET_VERSION(5)},
    {"spv1.6", TARGET_VERSION(6)},
    {"vulkan1.0", TARGET_VERSION(0)},
    {"vulkan1.1", TARGET_VERSION(3)},
    {"vulkan1.1spv1.4", TARGET_VERSION(4)},
    {"vulkan1.2", TARGET_VERSION(5)},
    {"vulkan1.3", TARGET_VERSION(6)},
    {"vulkan1.4", TARGET_VERSION(6)},
    {"opencl1.2", TARGET_VERSION(0)},
    {"opencl1.2embedded", TARGET_VERSION(0)},
    {"opencl2.0", TARGET_VERSION(0)},
    {"opencl2.0embedded", TARGET_VERSION(0)},
    {"opencl2.1", TARGET_VERSION(0)},
    {"opencl2.1embedded", TARGET_VERSION(0)},
    {"opencl2.2", TARGET_VERSION(2)},
    {"opencl2.2embedded", TARGET_VERSION(2)},
    {"opengl4.0", TARGET_VERSION(0)},
    {"opengl4.1", TARGET_VERSION(0)},
    {"opengl4.2", TARGET_VERSION(0)},
    {"opengl4.3", TARGET_VERSION(0)},
    {"opengl4.5", TARGET_VERSION(0)},
};

const Environment *target_environment_at(uint32_t index) {
    return index < COUNT_OF(environments) ? &environments[index] : NULL;
}

const Environment *target_environment(Str name) {
    for (size_t i = 0; i < COUNT_OF(environments); i++)
        if (str_equal(name, str_of(environments[i].name)))
            return &environments[i];
    return NULL;
}

const Environment *target_universal(uint32_t version) {
    bool known = version == TARGET_VERSION(TARGET_MINOR(version)) && version <= TARGET_NEWEST;
    return known ? &environments[TARGET_MINOR(version)] : NULL;
}

const char *target_origin_name(TargetOrigin origin) {
    static const char *const names[] = {"option", "script", "header", "inferred"};
    return names[origin];
}

static uint32_t skip_any_of(Str line, uint32_t at, const char *bytes) {
    while (at < line.length && line.data[at] && strchr(bytes, line.data[at]))
        at++;
    return at;
}

/* Any blanks will do where spirv-dis writes one space, since editors turn spaces into tabs. */
static Span version_in_comment(Str line) {
    uint32_t at = (uint32_t)scan_find(line, 0, ';');
    at = skip_any_of(line, at + (at < line.length), " \t");
    Str key = STR("Version:");
    if (!str_starts_with(str_slice(line, at, line.length), key))
        return (Span){0};
    at = skip_any_of(line, at + (uint32_t)key.length, " \t");
    return (Span){at, skip_any_of(line, at, "0123456789.")};
}

VersionHeader target_header(const Text *text, uint32_t end) {
    for (uint32_t i = 0; i < text_line_count(text) && text_line(text, i).end < end; i++) {
        Span line = text_line(text, i);
        Span found = version_in_comment(text_view(text, line));
        if (found.start == found.end)
            continue;
        VersionHeader header = {.span = {line.start + found.start, line.start + found.end}};
        Str number = text_view(text, header.span);
        /* spirv-as reads the first two numbers of "1.3.0", too. */
        bool ends = number.length == 3 || (number.length > 3 && number.data[3] == '.');
        if (ends && str_starts_with(number, STR("1.")) && number.data[2] != '.' &&
            target_universal(TARGET_VERSION(number.data[2] - '0')))
            header.version = TARGET_VERSION(number.data[2] - '0');
        return header;
    }
    return (VersionHeader){0};
}
