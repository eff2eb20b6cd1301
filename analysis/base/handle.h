/* Handles: 32-bit indices into a table, with 0 for none. */
#pragma once
#include <stdint.h>

/* Each kind is an enumeration of its own. It converts to and from plain integers, but assigning,
 * passing, returning or comparing one kind as another draws a warning, which CI makes an error. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define HANDLE(Name) typedef enum Name { Name##_LAST = UINT32_MAX } Name
