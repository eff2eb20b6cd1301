/* What the client said that it supports. A path names a member of ClientCapabilities, such as
 * "textDocument.hover.contentFormat". Each query costs a hash lookup for each part of the path. */
#pragma once
#include "protocol/position.h"

typedef struct Client {
    json_t *capabilities;
    Encoding encoding;
} Client;

/* Keeps a reference to the capabilities, which may be null or of any shape. */
Client client_new(json_t *capabilities);
void client_free(Client *client);

/* Null if there is no such member. */
const json_t *client_get(const Client *client, const char *path);
/* Whether the member is `true`. */
bool client_has(const Client *client, const char *path);
/* Whether the member is an array that holds this string, or this number. */
bool client_lists(const Client *client, const char *path, const char *item);
bool client_lists_number(const Client *client, const char *path, json_int_t item);
/* Whether a list of markup kinds has Markdown, and not after plain text. */
bool client_prefers_markdown(const Client *client, const char *path);
