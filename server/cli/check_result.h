/* One file's diagnostics by line and column, kept after its module is closed. */
#pragma once
#include "analysis/check/checker.h"
#include "server/cli/input.h"

/* From 1. Columns count UTF-16 units, as editors and SARIF do. */
typedef struct Location {
    uint32_t line, column, end_line, end_column;
} Location;

typedef struct Remark {
    Location location;
    const char *message;
    /* Where debug information says that the instruction came from. The line is 0 without any. */
    struct Origin {
        const char *file, *text; /* safe to print; the text may be empty */
        uint32_t line;
    } origin;
} Remark;

typedef struct Problem {
    const CheckKind *kind;
    Remark remark;
    Str source, marker; /* its line, safe to print, and the carets to go under that */
    const Remark *related;
    const char *const *fixes; /* their titles */
    uint32_t related_count, fix_count;
} Problem;

typedef struct CheckResult {
    Arena arena;
    const char *name;
    Status status;
    Str failure; /* why it could not be checked, with STATUS_UNUSABLE */
    ARRAY(Problem) problems;
    Map seen; /* for region_shows */
} CheckResult;

/* Adds what the checker has found in the input's module, and sets the status. */
void check_result_add(CheckResult *result, Checker *checker, const Input *input);
/* Adds an error about the file's bytes: at a span of the text that they gave, if they gave any. */
void check_result_refuse(CheckResult *result, CheckCode code, Str message, const Text *text,
                         Span span);
void check_result_free(CheckResult *result);
