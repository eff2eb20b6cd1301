/* What `assemble` and `disassemble` share. */
#pragma once
#include "server/cli/input.h"

/* Assembles for the file's target, into the invocation's arena. Reports a failure itself. */
Status assemble_input(const Invocation *invocation, Input *input, Str *binary);
/* Refuses a "-o" that names the input, whose comments and names would be lost. */
Status assemble_protect_input(const Invocation *invocation);
