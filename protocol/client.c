#include "protocol/client.h"

#include <string.h>

Client client_new(json_t *capabilities) {
    Client client = {json_incref(capabilities), ENCODING_UTF16};
    if (client_lists(&client, "general.positionEncodings", "utf-8"))
        client.encoding = ENCODING_UTF8;
    return client;
}

void client_free(Client *client) {
    json_decref(client->capabilities);
    *client = (Client){0};
}

const json_t *client_get(const Client *client, const char *path) {
    const json_t *json = client->capabilities;
    while (json && *path) {
        size_t length = strcspn(path, ".");
        json = json_object_getn(json, path, length);
        path += length + (path[length] == '.');
    }
    return json;
}

bool client_has(const Client *client, const char *path) {
    const json_t *json = client_get(client, path);
    return json_is_true(json);
}

/* SIZE_MAX if the list lacks it. */
static size_t index_of(const json_t *list, const char *item) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *listed = json_string_value(json_array_get(list, i));
        if (listed && !strcmp(listed, item))
            return i;
    }
    return SIZE_MAX;
}

bool client_lists(const Client *client, const char *path, const char *item) {
    return index_of(client_get(client, path), item) != SIZE_MAX;
}

bool client_lists_number(const Client *client, const char *path, json_int_t item) {
    const json_t *list = client_get(client, path);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *listed = json_array_get(list, i);
        if (json_is_integer(listed) && json_integer_value(listed) == item)
            return true;
    }
    return false;
}

bool client_prefers_markdown(const Client *client, const char *path) {
    const json_t *kinds = client_get(client, path);
    return index_of(kinds, "markdown") < index_of(kinds, "plaintext");
}
