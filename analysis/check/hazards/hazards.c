#include "analysis/check/hazards/hazards.h"

bool hazards_advance(Hazards **hazards, Findings *findings, uint32_t budget) {
    (void)hazards, (void)findings, (void)budget;
    return true;
}

void hazards_free(Hazards *hazards) {
    free(hazards);
}
