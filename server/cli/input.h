/* A FILE of the command line: assembly or a binary module, by its path or "-". */
#pragma once
#include "analysis/check/checker.h"
#include "analysis/embed/host.h"
#include "server/cli/command.h"
#include "server/core/settings.h"

struct Input {
    const char *path; /* as given */
    const char *name; /* for messages: the path, or "<stdin>" */
    bool is_binary;   /* the module's text is then its disassembly */
    Str words;        /* of a binary, as tools.h has them */
    Text *text;       /* of the whole file */
    Module *module;   /* null for a binary, if the command skips parsing one */
    const Ir *ir;
    Settings settings; /* of its project, under the options */
    /* Of a file in another language. The module is that of `region`; for a command that takes
     * hosts there may be none until regions_next. */
    HostFile *host;
    HostRegion *region, *chosen;
    /* Why loading failed: a phrase without the file's name, in the invocation's arena. The status
     * is STATUS_FAILED if the fault is in what the file holds, as with UTF-16. With STATUS_OK, it
     * is what is wrong with a binary that could be read in part or in whole. */
    Str problem;
    Status status;
    Span damage;   /* where in the text that problem is */
    bool is_whole; /* every instruction of the file is in the text */
};

/* Reads and parses the file, and applies every --assume. Prints nothing. Check `status`.
 * Threads may call it, each with a copy of the invocation that has its own arena. */
Input input_load(const Invocation *invocation, const char *path);
void input_close(Input *input);
CheckOptions input_check_options(const Input *input);
/* The line of the file, from 1, that holds an `offset` of the module's text, or of the host's if no
 * module is entered. */
uint32_t input_line(const Input *input, uint32_t offset);
/* The function that --function names, or 0 without that option. Reports an id that names none. */
Status input_function(const Invocation *invocation, const Input *input, InstRef *function);
/* Says on standard error if part of the text is not read as code, so that no result is silently
 * partial. */
void input_warn_of_unread_text(const Invocation *invocation, const Input *input);
/* Writes that text, with the edits applied, as output_save does. */
Status input_save_edited(const Input *input, TextEdits edits, const char *path);
