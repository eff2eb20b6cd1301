/* What one pass over a host file finds: its literals, and which of them are joined into a module.
 * There is one such pass for each language. Private to embed/. */
#pragma once
#include "analysis/base/array.h"
#include "analysis/embed/literal.h"

/* A part is the index of a literal, or one of these. */
#define PART_HOLE UINT32_MAX           /* text that is not known */
#define PART_LINE_END (UINT32_MAX - 1) /* std::endl */

static inline bool part_is_literal(uint32_t part) {
    return part < PART_LINE_END;
}

typedef enum {
    EXTENT_WHOLE,   /* the host says that this is a module */
    EXTENT_PARTIAL, /* the host adds to it, or may */
    EXTENT_UNSAID,  /* its text must tell */
} JoinedExtent;

/* How one region's text is made. */
typedef struct Recipe {
    uint32_t first_part, part_count;
    JoinedExtent extent;
    bool is_declared;   /* the host says that it is assembly, whatever it looks like */
    const char *target; /* the name of an Environment, if the host gives one */
} Recipe;

typedef struct HostScan {
    ARRAY(Literal) literals; /* in the order of the text */
    U32Array parts;
    ARRAY(Recipe) recipes; /* by Literal.owner */
} HostScan;

/* These fill a zeroed survey. Linear time. */
void survey_cpp(HostScan *survey, Str source);
void survey_amber(HostScan *survey, Str source);
void survey_markdown(HostScan *survey, Str source);
void survey_free(HostScan *survey);

/* Where the first line starts: after any byte-order mark. */
static inline uint32_t survey_start(Str source) {
    return str_starts_with(source, STR(TEXT_BYTE_ORDER_MARK)) ? strlen(TEXT_BYTE_ORDER_MARK) : 0;
}
/* Sets the end of the literal's span. False if nothing closes it. */
bool survey_measure(Literal *literal, Str source);
/* Adds a literal that is a text by itself, and a region for it if it is assembly. */
void survey_add_alone(HostScan *survey, Str source, Literal literal, Recipe recipe);
