/* Text for people, as Markdown or plain. Whatever bytes go in, they come out as text: never as
 * markup, a terminal control or malformed UTF-8. */
#pragma once
#include "analysis/base/str.h"

/* Appends `text` as one line, cut with "…" after `most` bytes. Each run of white space becomes one
 * space; controls, marks that reorder text and malformed bytes become U+FFFD. */
void markup_line(Builder *out, Str text, size_t most);

/* Zero it, set `markdown`, and end with markup_finish. */
typedef struct Markup {
    Builder text;
    bool markdown;
} Markup;

/* Running text. Editors turn addresses in it into links, so text from the file goes in as code. */
void markup_text(Markup *markup, Str text);
void markup_format(Markup *markup, const char *format, ...) PRINTF_LIKE(2);
/* Code within a line, cut short if it is long. */
void markup_code(Markup *markup, Str text);
/* Lines of code, as a paragraph of their own. */
void markup_block(Markup *markup, const char *language, Str text);
/* `url` is the program's own, and needs no escapes. */
void markup_link(Markup *markup, Str label, Str url);
/* These start a paragraph, and an item of a list. */
void markup_paragraph(Markup *markup);
void markup_item(Markup *markup);
/* Starts an item of a list within the last item. */
void markup_subitem(Markup *markup);
/* Moves the text into the arena and leaves the Markup empty. */
Str markup_finish(Markup *markup, Arena *arena);
