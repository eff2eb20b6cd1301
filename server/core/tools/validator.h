/* Runs SPIRV-Tools' validator in a child process, since it may abort, may take cubic time and
 * cannot be cancelled. One child serves any number of modules, until it fails. */
#pragma once
#include "analysis/check/checker.h"
#include "server/core/tools/validation.h"
#include "server/host/child.h"

/* When this is the only argument, main calls validator_main. */
#define VALIDATOR_ARGUMENT "--validator-child"

_Noreturn void validator_main(void);

enum { VALIDATOR_DEFAULT_SECONDS = 30, VALIDATOR_DEFAULT_MEGABYTES = 2048 };

typedef struct ValidatorOptions {
    ValidationRules rules;
    uint32_t seconds, megabytes; /* 0 for the default */
} ValidatorOptions;

/* Zero it, and set the loop. The waker, if there is one, is called when a verdict can be taken. */
typedef struct Validator {
    EventLoop *loop;
    Waker waker;
    Child *child;
} Validator;

/* About the words of the binary that the checker's text was made from, or else about that text.
 * Stop the validator before the text changes. The last verdict must have been taken, or else
 * stopped. */
void validator_ask(Validator *validator, Checker *checker, Str binary, ValidatorOptions options);
/* Adds the verdict to the checker, also after a crash or a time-out. False if it has not come. */
bool validator_take(Validator *validator, Checker *checker);
/* Ends the child, and any validation with it. The next question starts another. */
void validator_stop(Validator *validator);
