/* A server in the fuzzer's own process, whose every message must be well-formed JSON. */
#pragma once
#include "analysis/base/str.h"
#include "server/core/server.h"

#include <jansson.h>
#include <uv.h>

typedef struct Harness {
    uv_loop_t loop;
    Server *server;
    json_t *reply; /* the last response */
} Harness;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Initializes a server for a client that supports everything, or nothing. No validator runs. */
void harness_start(Harness *harness, bool is_capable);
void harness_stop(Harness *harness);
/* Hands over the bytes, and lets the server handle every whole message. */
void harness_feed(Harness *harness, Str bytes);
/* `params` is JSON, whose strings may hold any bytes. */
void harness_notify(Harness *harness, const char *method, Str params);
/* A new reference to the result; null after an error. */
json_t *harness_request(Harness *harness, const char *method, const json_t *params);
/* Aborts with the message unless the condition holds. */
void harness_require(bool condition, const char *message);
