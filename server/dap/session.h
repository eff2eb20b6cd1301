/* The state of the adapter, and what the handler of a request is given. */
#pragma once
#include "analysis/embed/host.h"
#include "analysis/ide/debug/debugger.h"
#include "protocol/frame.h"
#include "server/core/request.h"
#include "server/host/transport.h"

/* What a frame's id or a variablesReference stands for, until the run next moves. */
typedef struct DapHandle {
    enum { HANDLE_FRAME, HANDLE_LOCALS, HANDLE_RESULTS, HANDLE_GLOBALS, HANDLE_VALUE } kind;
    uint32_t invocation;
    InstRef inst; /* of the frame; 0 if the invocation is not running */
    RunValue value;
    Str path; /* an expression for the value, or empty */
} DapHandle;

typedef struct DapSession {
    Host host;
    Framer framer;
    ARRAY(Builder) inbox;
    uint32_t taken; /* from the inbox */
    uint64_t last_seq;
    bool has_exited;
    uint32_t first_line, first_column; /* 1, or 0 if the client counts from there */

    /* From the launch. */
    Arena arena;
    Module *module; /* unless the host owns it */
    HostFile *host_file;
    RunInputs inputs;
    Debugger *debugger;
    Str program;
    /* For each file of the line table, where the client finds it; empty if it must ask us. */
    ARRAY(Str) paths;
    bool stops_on_entry, never_stops, has_started;
    bool repeats_stop; /* the client is to be told of the same stop again */

    ARRAY(DapHandle) handles;
    Arena handle_arena;
} DapSession;

typedef struct DapRequest {
    DapSession *session;
    Debugger *debugger;
    json_t *arguments; /* may be null, or of any shape */
    Writer *body;      /* an open object */
    Arena *arena;      /* freed after the response */
    Str problem;       /* makes the response an error */
    const char *event; /* one without a body, to follow the response */
} DapRequest;

typedef struct DapCommand {
    const char *name;
    enum { DAP_ANY_TIME, DAP_LAUNCHED, DAP_STOPPED } needs;
    void (*handle)(DapRequest *request);
} DapCommand;

/* Each ends with a zeroed row. */
extern const DapCommand launch_commands[], breakpoint_commands[], motion_commands[],
    inspection_commands[];

/* Opens an event and its body. The next closes both, and sends it. */
Writer dap_begin_event(const char *name);
void dap_send(DapSession *session, Writer *message);
/* A number from 0 to INT32_MAX, or else 0. */
uint32_t dap_number(const json_t *object, const char *key);
/* Sets the problem unless `threadId` names an invocation. */
bool dap_read_thread(DapRequest *request, uint32_t *invocation);

static inline uint32_t dap_thread_id(uint32_t invocation) {
    return invocation + 1;
}

/* launch.c */
void launch_close(DapSession *session);

/* sources.c */
void sources_locate(DapSession *session, Str assembly_path);
/* The file of the line table that a Source stands for; false if there is none. */
bool sources_find(const DapSession *session, const json_t *source, uint32_t *file);
/* Writes the members `source`, `line` and `column`. */
void sources_write_place(Writer *out, const DapSession *session, InstRef inst);
void sources_answer(DapRequest *request);

/* motion.c: does a slice of work, and tells of what happened. False if nothing moves. */
bool motion_step(DapSession *session);

/* variables.c */
uint32_t variables_add_handle(DapSession *session, DapHandle handle);
/* Null, with the problem set, if that argument names none. */
const DapHandle *variables_handle(DapRequest *request, const char *key);
/* The frame that `frameId` names, or without it the one that has stopped. */
bool variables_read_frame(DapRequest *request, DapHandle *frame);
/* An expression for the child of this name; empty if there is none. */
Str variables_child_path(DapRequest *request, const DapHandle *parent, Str name);
/* Writes the members that tell of its type and its children. */
void variables_write_structure(DapRequest *request, DapHandle value);
void variables_answer(DapRequest *request);
