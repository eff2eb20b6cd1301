/* A command of the command line: what it declares, and what it is given. */
#pragma once
#include "analysis/base/array.h"
#include "analysis/check/target.h"
#include "server/cli/output.h"

typedef struct Option {
    const char *name; /* such as "--kind" or "-o" */
    /* Its placeholder in the help, or null for a flag. "a|b" admits only those. */
    const char *value;
    const char *help;
} Option;

/* Ends the help of an option that may be given more than once. */
#define MAY_BE_REPEATED "; may be repeated"

typedef struct Command Command;
typedef struct Input Input;

typedef struct GivenOption {
    const Option *option;
    const char *value;
} GivenOption;

typedef struct Invocation {
    const Command *command;
    ARRAY(const char *) files;
    ARRAY(GivenOption) options;
    const Environment *environment; /* of --target-env, or null */
    const struct RuleBook *rules;   /* for many files to share, or null */
    Arena *arena;
} Invocation;

struct Command {
    const char *name;
    const char *summary;   /* one line of help */
    const Option *options; /* ends with a zeroed row; may be null */
    enum { FILES_ONE, FILES_MANY } files;
    bool refuses_unread_text;    /* as a syntax error; the other commands warn of it and go on */
    bool takes_hosts;            /* and goes through their modules; the others are given one */
    bool skips_parsing_binaries; /* their text is enough */
    bool ignores_settings;       /* so a fault in the project's file does not stop it */
    bool reads_assumptions;      /* itself, so that they are not given to the module */
    /* Runs first, if it is set; any status but STATUS_OK ends the command. */
    Status (*run)(const Invocation *invocation);
    /* Runs for each file that could be loaded, if it is set. The command ends with the worst
     * status. The arena is rewound after each file. */
    Status (*run_on)(const Invocation *invocation, Input *input);
};

extern const Command check_command, explain_command, pseudo_command, facts_command, format_command,
    rewrite_command, graph_command, run_command, assemble_command, disassemble_command;

/* Parses the arguments after the command's name, and runs it. */
Status command_run(const Command *command, int count, char *const *arguments);
/* The value of an option, "" for a flag, or null if it was not given. */
const char *command_option(const Invocation *invocation, const char *name);
/* The same for an option that names an id, whose '%' may be left out. */
const char *command_id(const Invocation *invocation, const char *name);
/* Which of its "a|b|c" an option was given, from 0; -1 if it was not. */
int command_choice(const Invocation *invocation, const char *name);
/* Reports bad usage, and returns STATUS_UNUSABLE. */
Status command_misuse(const Invocation *invocation, const char *format, ...) PRINTF_LIKE(2);
