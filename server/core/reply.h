/* LSP's common structures, from byte spans. `key` is as for any value of a Writer. */
#pragma once
#include "protocol/client.h"
#include "protocol/writer.h"
#include "server/core/document.h"

static inline void reply_str(Writer *out, const char *key, Str text) {
    writer_string(out, key, text.data, text.length);
}

void reply_position(Writer *out, const char *key, Document *document, uint32_t offset);
void reply_range(Writer *out, const char *key, Document *document, Span span);
void reply_location(Writer *out, const char *key, Document *document, Span span);
/* MarkupContent. Ask client_prefers_markdown before making the text. */
void reply_markup(Writer *out, const char *key, bool markdown, Str text);
/* In a region of a host file, edits are quoted as the host needs, and some are refused. A single
 * edit is then left out, and a list of them makes the request fail with the reason. */
bool reply_can_edit(const Document *document, TextEdits edits);
void reply_text_edit(Writer *out, const char *key, Document *document, TextEdit edit);
void reply_text_edits(Writer *out, const char *key, Document *document, TextEdits edits);
/* What is faded gets this tag, so it is looked for only where the client supports that. */
enum { REPLY_TAG_UNNECESSARY = 1 };
void reply_diagnostic(Writer *out, const char *key, const Client *client, Document *document,
                      const Diagnostic *diagnostic);
/* Names the document's version where the client can check it. */
void reply_workspace_edit(Writer *out, const char *key, const Client *client, Document *document,
                          TextEdits edits);
