/* JSON-RPC messages, read and written.
 *
 * jansson reads the structure, but not the strings of members named "text", which hold a buffer's
 * bytes. It would copy them three times over, and reject a lone surrogate or a byte that is no
 * UTF-8, which would put the buffer out of step. Those strings are decoded where they lie. */
#pragma once
#include "protocol/error.h"
#include "protocol/writer.h"

typedef enum {
    MESSAGE_REQUEST,
    MESSAGE_NOTIFICATION,
    MESSAGE_RESPONSE,
    MESSAGE_INVALID, /* to be answered with `error` */
} MessageKind;

typedef struct Message {
    MessageKind kind;
    json_t *id;         /* a string or a number; null if there is no usable one */
    const char *method; /* of a request or a notification */
    json_t *params;     /* or a response's result; may be null */
    RpcError error;
    const char *reason; /* static */
    json_t *root;
    Builder body;
} Message;

/* Takes over the body. */
Message message_parse(Builder body);
void message_free(Message *message);
/* The "text" member of an object of the message; false if it is no string. A lone surrogate becomes
 * U+FFFD, which is as long in either encoding. Other bytes stay as they were sent. */
bool message_text(const Message *message, const json_t *object, const char **data, size_t *length);

/* These leave the message's object open, for its "result" or "params". A null id is written as null
 * in a response; 0 makes a notification. */
void message_begin_response(Writer *out, json_t *id);
void message_begin_call(Writer *out, const char *method, uint64_t id);
void message_begin_error(Writer *out, json_t *id, RpcError error, const char *reason);
