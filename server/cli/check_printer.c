#include "server/cli/check_printer.h"

#include "analysis/ide/markup.h"
#include "server/host/path.h"
#include "server/host/stream.h"

#include <stdio.h>

/* SARIF has the same names for its levels. */
static const struct {
    const char *name, *colour;
} severities[] = {
    [SEVERITY_ERROR] = {"error", "\033[1;31m"},
    [SEVERITY_WARNING] = {"warning", "\033[1;33m"},
    [SEVERITY_NOTE] = {"note", "\033[1;36m"},
    [SEVERITY_FADED] = {"note", "\033[1;36m"},
};

/* Text. Every piece is already safe for a terminal. */

static void print_problem(Builder *out, const CheckPrinter *printer, const char *name,
                          const Problem *problem) {
    const char *bold = printer->coloured ? "\033[1m" : "";
    const char *colour = printer->coloured ? severities[problem->kind->severity].colour : "";
    const char *plain = printer->coloured ? "\033[0m" : "";
    Location at = problem->remark.location;
    builder_format(out, "%s%s:%u:%u: %s%s:%s %s [%s]\n", bold, name, at.line, at.column, colour,
                   severities[problem->kind->severity].name, plain, problem->remark.message,
                   problem->kind->code);
    if (problem->marker.length)
        builder_format(out, "%5u | %.*s\n%*s | %s%.*s%s\n", at.line, STR_ARG(problem->source),
                       snprintf(NULL, 0, "%5u", at.line), "", colour, STR_ARG(problem->marker),
                       plain);
    struct Origin origin = problem->remark.origin;
    if (origin.line)
        builder_format(out, "      = from %s:%u%s%s\n", origin.file, origin.line,
                       *origin.text ? ": " : "", origin.text);
    for (uint32_t i = 0; i < problem->related_count; i++) {
        const Remark *related = &problem->related[i];
        builder_format(out, "      = line %u", related->location.line);
        if (related->origin.line)
            builder_format(out, ", from %s:%u", related->origin.file, related->origin.line);
        builder_format(out, ": %s\n", related->message);
    }
    for (uint32_t i = 0; i < problem->fix_count; i++)
        builder_format(out, "      = fix: %s\n", problem->fixes[i]);
}

/* JSON */

static void write_location(Writer *out, const Remark *remark) {
    Location at = remark->location;
    writer_number(out, "line", at.line);
    writer_number(out, "column", at.column);
    writer_number(out, "endLine", at.end_line);
    writer_number(out, "endColumn", at.end_column);
    if (remark->origin.line) {
        writer_object(out, "source");
        writer_text(out, "file", remark->origin.file);
        writer_number(out, "line", remark->origin.line);
        writer_end_object(out);
    }
}

static void write_problem(Writer *out, const char *name, const Problem *problem) {
    writer_object(out, NULL);
    writer_text(out, "file", name);
    write_location(out, &problem->remark);
    writer_text(out, "severity", severities[problem->kind->severity].name);
    writer_text(out, "code", problem->kind->code);
    writer_text(out, "message", problem->remark.message);
    writer_array(out, "related");
    for (uint32_t i = 0; i < problem->related_count; i++) {
        writer_object(out, NULL);
        write_location(out, &problem->related[i]);
        writer_text(out, "message", problem->related[i].message);
        writer_end_object(out);
    }
    writer_end_array(out);
    writer_end_object(out);
}

/* SARIF */

/* In a message, braces are placeholders and "[a](b)" is a link. */
static void write_message(Writer *out, const char *key, const char *message) {
    Builder text = {0};
    for (const char *at = message; *at; at++) {
        builder_char(&text, *at);
        if (*at == '{' || *at == '}')
            builder_char(&text, *at);
        if (at[0] == ']' && at[1] == '(')
            builder_char(&text, ' ');
    }
    writer_object(out, key);
    writer_string(out, "text", text.data, text.length);
    writer_end_object(out);
    builder_free(&text);
}

static void write_uri(Writer *out, const char *path) {
    Builder uri = {0};
    path_write_uri(&uri, path);
    writer_string(out, "uri", uri.data, uri.length);
    builder_free(&uri);
}

/* In the module, or in the source that it was compiled from. */
static void write_physical_location(Writer *out, const char *name, const Remark *remark,
                                    bool in_source) {
    Location at = remark->location;
    writer_object(out, "physicalLocation");
    writer_object(out, "artifactLocation");
    write_uri(out, in_source ? remark->origin.file : name);
    writer_end_object(out);
    writer_object(out, "region");
    writer_number(out, "startLine", in_source ? remark->origin.line : at.line);
    if (!in_source) {
        writer_number(out, "startColumn", at.column);
        writer_number(out, "endLine", at.end_line);
        writer_number(out, "endColumn", at.end_column);
    }
    writer_end_object(out);
    writer_end_object(out);
}

static void write_related(Writer *out, uint32_t id, const char *name, const Remark *remark,
                          bool in_source) {
    writer_object(out, NULL);
    writer_number(out, "id", id);
    write_physical_location(out, name, remark, in_source);
    write_message(out, "message", remark->message);
    writer_end_object(out);
}

/* Only the first location of a result is annotated. A warning is mended in the source, so that
 * comes first; an error is one of the module. The other place is a related one. */
static void write_result(Writer *out, const char *name, const Problem *problem) {
    Remark remark = problem->remark;
    bool in_source = remark.origin.line && problem->kind->severity != SEVERITY_ERROR;
    writer_object(out, NULL);
    writer_text(out, "ruleId", problem->kind->code);
    writer_text(out, "level", severities[problem->kind->severity].name);
    write_message(out, "message", problem->remark.message);
    writer_array(out, "locations");
    writer_object(out, NULL);
    write_physical_location(out, name, &remark, in_source);
    writer_end_object(out);
    writer_end_array(out);
    writer_array(out, "relatedLocations");
    for (uint32_t i = 0; i < problem->related_count; i++)
        write_related(out, i, name, &problem->related[i],
                      in_source && problem->related[i].origin.line);
    remark.message = in_source ? "the instruction" : "its source";
    if (remark.origin.line)
        write_related(out, problem->related_count, name, &remark, !in_source);
    writer_end_array(out);
    writer_end_object(out);
}

static void write_tool(Writer *out) {
    writer_object(out, "tool");
    writer_object(out, "driver");
    writer_text(out, "name", "spirv-analyzer");
    writer_text(out, "version", SPIRV_ANALYZER_VERSION);
    writer_array(out, "rules");
    for (int code = 0; code < CHECK_CODE_COUNT; code++) {
        const CheckKind *kind = diagnostic_kind((CheckCode)code);
        writer_object(out, NULL);
        writer_text(out, "id", kind->code);
        write_message(out, "shortDescription", kind->summary);
        /* GitHub's code scanning requires these two. */
        Builder text = {0};
        builder_format(&text, "%s. %s finds this in SPIR-V assembly and binaries.", kind->summary,
                       kind->from_validator ? "SPIRV-Tools" : "spirv-analyzer");
        write_message(out, "fullDescription", text.data);
        builder_format(&text, " See '%s' in the manual's docs/diagnostics.md.", kind->code);
        write_message(out, "help", text.data);
        builder_free(&text);
        writer_json(out, "defaultConfiguration",
                    json_pack("{ss}", "level", severities[kind->severity].name));
        writer_end_object(out);
    }
    writer_end_array(out);
    writer_end_object(out);
    writer_end_object(out);
}

CheckPrinter check_printer_start(CheckFormat format) {
    CheckPrinter printer = {
        .format = format,
        .coloured = stream_takes_colour(STREAM_OUTPUT),
        .all_checked = true,
    };
    if (format == FORMAT_JSON)
        writer_array(&printer.json, NULL);
    if (format == FORMAT_SARIF) {
        writer_object(&printer.json, NULL);
        writer_text(&printer.json, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
        writer_text(&printer.json, "version", "2.1.0");
        writer_array(&printer.json, "runs");
        writer_object(&printer.json, NULL);
        write_tool(&printer.json);
        writer_text(&printer.json, "columnKind", "utf16CodeUnits");
        writer_array(&printer.json, "results");
    }
    return printer;
}

void check_printer_add(CheckPrinter *printer, const CheckResult *result) {
    if (result->status == STATUS_UNUSABLE) {
        printer->all_checked = false;
        output_error(result->status, "%s: %.*s", result->name, STR_ARG(result->failure));
    }
    Builder name = {0}, text = {0};
    markup_line(&name, str_of(result->name), SIZE_MAX);
    ARRAY_EACH (problem, result->problems) {
        printer->all_checked &= problem->kind != diagnostic_kind(CHECK_VALIDATOR_UNFINISHED);
        if (printer->format == FORMAT_TEXT)
            print_problem(&text, printer, name.length ? name.data : "", problem);
        else if (printer->format == FORMAT_JSON)
            write_problem(&printer->json, result->name, problem);
        else
            write_result(&printer->json, result->name, problem);
    }
    stream_print(STREAM_OUTPUT, builder_view(&text));
    builder_free(&text);
    builder_free(&name);
}

void check_printer_finish(CheckPrinter *printer) {
    Writer *out = &printer->json;
    if (printer->format == FORMAT_TEXT)
        return;
    writer_end_array(out);
    if (printer->format == FORMAT_SARIF) {
        writer_json(out, "invocations",
                    json_pack("[{sb}]", "executionSuccessful", printer->all_checked));
        writer_end_object(out);
        writer_end_array(out);
        writer_end_object(out);
    }
    output_write((Str){out->bytes.data, out->bytes.length});
    output_write(STR("\n"));
    builder_free(&out->bytes);
}
