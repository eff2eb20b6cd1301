/* Runs SPIRV-Tools' validator in a child process, since it may abort, may take cubic time and
 * cannot be cancelled. The child is this program, and ends when its parent does. */
#pragma once
#include "server/core/tools.h"

#include <uv.h>

/* When this is the only argument, main returns validator_main(). */
#define VALIDATOR_ARGUMENT "--validator-child"

int validator_main(void);

enum { VALIDATOR_DEFAULT_SECONDS = 30, VALIDATOR_DEFAULT_MEGABYTES = 2048 };

typedef struct ValidatorOptions {
    uint32_t flags;              /* bit i is tools_flag(i) */
    uint32_t seconds, megabytes; /* 0 for the default */
} ValidatorOptions;

typedef struct Validation Validation;
/* The verdict lasts for the call. The Validation is gone after it. */
typedef void (*ValidatorDone)(void *data, const Verdict *verdict);

/* Copies the text. Unless it is cancelled, `done` is called exactly once, later, from the loop:
 * also after a crash, a time-out or a failure to start. SIGPIPE must be ignored. */
Validation *validator_start(uv_loop_t *loop, const Text *text, Target target,
                            ValidatorOptions options, ValidatorDone done, void *data);
/* Kills the child. The Validation frees itself as the loop runs on. Accepts null. */
void validator_cancel(Validation *validation);
