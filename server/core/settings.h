/* What a person has chosen under "spirv-analyzer". */
#pragma once
#include "analysis/base/str.h"
#include "analysis/ide/options.h"
#include "server/core/tools/validator.h"

#include <jansson.h>

#define SETTINGS_SECTION "spirv-analyzer"

typedef struct Settings {
    HintOptions hints;
    LensOptions lenses;
    const Environment *environment; /* null to go by the module */
    CheckCodes ignored;
    bool validates;
    ValidatorOptions validator;
} Settings;

Settings settings_default(void);
/* Applies the members of `section` to the settings, be they inside "spirv-analyzer" or not.
 * Appends a sentence to `problems` for each that has an unusable value, and leaves that setting as
 * it was. */
void settings_read(Settings *settings, json_t *section, Builder *problems);
