/* A run as JSON: its results, and a template of its inputs. */
#pragma once
#include "analysis/run/run.h"
#include "protocol/writer.h"

/* {finished, steps, outputs, findings, prints, discarded, zeroed}. */
void run_json_report(Writer *out, const Ir *ir, const Run *run);
/* Indented, for a person to fill in. The run must not have advanced. */
void run_json_template(Builder *out, const Run *run);
