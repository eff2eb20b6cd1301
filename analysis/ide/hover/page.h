/* What the parts of hover share. */
#pragma once
#include "analysis/ide/markup.h"
#include "analysis/ide/reader.h"

/* A hover under construction. */
typedef struct Page {
    Reader *reader;
    const Ir *ir;
    Markup markup;
} Page;

/* Lists longer than this end in "and N more". */
enum { PAGE_MAX_ITEMS = 16 };

/* Starts an item of the list, with a label such as "Name: ". */
static inline void page_item(Page *page, const char *label) {
    markup_item(&page->markup);
    markup_text(&page->markup, str_of(label));
}

/* These move the reader's draft onto the page. */
static inline void page_draft_code(Page *page) {
    markup_code(&page->markup, reader_keep(page->reader));
}

static inline void page_draft_text(Page *page) {
    markup_text(&page->markup, reader_keep(page->reader));
}

static inline void page_id(Page *page, IdRef id) {
    markup_code(&page->markup, ir_id_name(page->ir, id));
}

/* The heading and the list of facts for a defined id. */
void hover_id_write(Page *page, IdRef id);
/* Items for the stage, workgroup size, interface and resources of an OpEntryPoint. */
void hover_entry_point_write(Page *page, InstRef entry_point);
/* Appends "set 1, binding 5", "location 0" or a built-in's name, where the variable has them. */
void hover_write_binding(Builder *out, const Ir *ir, IdRef variable);
/* Appends a struct as a declaration, with offsets, strides and size in comments. */
void hover_write_struct(Builder *out, Layouts *layouts, const Type *type);
/* An item with the binding and the byte offset of an access chain, where it has them. */
void hover_place_write(Page *page, InstRef chain);
/* A paragraph with the stack of inlined calls, if the instruction lies in one. */
void hover_inlined_write(Page *page, InstRef inst);
/* A block with what an instruction in a function computes or does, if that says anything. */
void hover_expression_write(Page *page, InstRef inst);
/* An item for each call of a parameter's function, with what it passes. */
void hover_callers_write(Page *page, InstRef parameter);
/* Items for what a function reads, writes, may do and returns. */
void hover_summary_write(Page *page, InstRef function);
/* An item on the invocations that agree on a result or a branch, or reach a label together. */
void hover_uniformity_write(Page *page, InstRef inst);
