/* Results on standard output, as text, JSON or SARIF 2.1.0. */
#pragma once
#include "protocol/writer.h"
#include "server/cli/check_result.h"

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_SARIF } CheckFormat;

typedef struct CheckPrinter {
    CheckFormat format;
    bool coloured;
    bool all_checked; /* no file was unreadable, and no validation unfinished */
    Writer json;
} CheckPrinter;

CheckPrinter check_printer_start(CheckFormat format);
/* A file that could not be checked is reported on standard error. */
void check_printer_add(CheckPrinter *printer, const CheckResult *result);
void check_printer_finish(CheckPrinter *printer);
