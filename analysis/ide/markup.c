#include "analysis/ide/markup.h"

#include "analysis/base/ascii.h"
#include "analysis/base/utf8.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_CODE = 200, MAX_FORMATTED = 256 };

/* Appends the character at `at`, or its replacement. Returns where the next one starts. */
static size_t add_character(Builder *out, Str text, size_t at) {
    size_t length = printable_length(text, at);
    builder_add(out, length ? str_slice(text, at, at + length) : STR("\uFFFD"));
    return at + (length ? length : 1);
}

void markup_line(Builder *out, Str text, size_t most) {
    size_t start = out->length, at = 0;
    while (at < text.length && out->length - start < most) {
        size_t end = at, room = most - (out->length - start);
        while (end < text.length && end - at < room && isgraph((unsigned char)text.data[end]))
            end++;
        if (end > at) {
            builder_add(out, str_slice(text, at, end));
            at = end;
        } else if (ascii_is_space(text.data[at])) {
            builder_char(out, ' ');
            while (at < text.length && ascii_is_space(text.data[at]))
                at++;
        } else {
            at = add_character(out, text, at);
        }
    }
    if (at < text.length)
        builder_text(out, "…");
}

static bool needs_escape(Str text, size_t at) {
    char byte = text.data[at];
    if (byte == '_') /* inside a word it is no emphasis */
        return !at || at + 1 == text.length || !isalnum((unsigned char)text.data[at - 1]) ||
               !isalnum((unsigned char)text.data[at + 1]);
    return byte && strchr("\\`*[]<&~#$", byte);
}

void markup_text(Markup *markup, Str text) {
    for (size_t at = 0; at < text.length;) {
        if (ascii_is_space(text.data[at])) {
            builder_char(&markup->text, ' ');
            at++;
            continue;
        }
        if (markup->markdown && needs_escape(text, at))
            builder_char(&markup->text, '\\');
        at = add_character(&markup->text, text, at);
    }
}

void markup_format(Markup *markup, const char *format, ...) {
    char text[MAX_FORMATTED];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    markup_text(markup, str_of(text));
}

/* Appends more backticks than any run in `text` has, and at least `least`. */
static void add_fence(Builder *out, Str text, size_t least) {
    size_t run = 0;
    for (size_t i = 0; i < text.length; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        if (run >= least)
            least = run + 1;
    }
    while (least--)
        builder_char(out, '`');
}

void markup_code(Markup *markup, Str text) {
    if (!markup->markdown || !text.length) {
        markup_line(&markup->text, text, MAX_CODE);
        return;
    }
    Builder builder = {0};
    markup_line(&builder, text, MAX_CODE);
    Str line = builder_view(&builder);
    const char *padding = memchr(line.data, '`', line.length) ? " " : "";
    add_fence(&markup->text, line, 1);
    builder_format(&markup->text, "%s%.*s%s", padding, STR_ARG(line), padding);
    add_fence(&markup->text, line, 1);
    builder_free(&builder);
}

void markup_block(Markup *markup, const char *language, Str text) {
    Builder *out = &markup->text;
    markup_paragraph(markup);
    if (markup->markdown) {
        add_fence(out, text, 3);
        builder_format(out, "%s\n", language);
    }
    for (size_t at = 0; at < text.length;) {
        if (!ascii_is_space(text.data[at]))
            at = add_character(out, text, at);
        else if (text.data[at++] != '\r')
            builder_char(out, text.data[at - 1]);
        else if (at == text.length || text.data[at] != '\n')
            builder_char(out, '\n');
    }
    if (markup->markdown) {
        builder_char(out, '\n');
        add_fence(out, text, 3);
    }
    markup_paragraph(markup);
}

void markup_link(Markup *markup, Str label, Str url) {
    if (markup->markdown)
        builder_char(&markup->text, '[');
    markup_text(markup, label);
    builder_format(&markup->text, markup->markdown ? "](%.*s)" : ": %.*s", STR_ARG(url));
}

static void end_with_line_feeds(Builder *out, size_t count) {
    size_t present = 0;
    while (present < out->length && out->data[out->length - 1 - present] == '\n')
        present++;
    for (; out->length && present < count; present++)
        builder_char(out, '\n');
}

void markup_paragraph(Markup *markup) {
    end_with_line_feeds(&markup->text, 2);
}

void markup_item(Markup *markup) {
    end_with_line_feeds(&markup->text, 1);
    builder_text(&markup->text, "- ");
}

void markup_subitem(Markup *markup) {
    end_with_line_feeds(&markup->text, 1);
    builder_text(&markup->text, "  - ");
}

Str markup_finish(Markup *markup, Arena *arena) {
    Builder *out = &markup->text;
    while (out->length && out->data[out->length - 1] == '\n')
        builder_truncate(out, out->length - 1);
    return builder_finish(out, arena);
}
