// After every change VS Code decodes all the semantic tokens of a document again, however small the
// delta, and stalls meanwhile. Denied those of a long document, it asks for the lines in view.
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";

const LONG_DOCUMENT = 10_000;

/** VS Code would keep the stale tokens of such a document, so it goes on getting all of them. */
const hadAll = new WeakSet<vscode.TextDocument>();

export const limitTokens: lsp.Middleware["provideDocumentSemanticTokens"] = (
  document,
  token,
  next,
) => {
  // An empty answer would count as all there is.
  if (document.lineCount > LONG_DOCUMENT && !hadAll.has(document)) {
    throw new vscode.CancellationError();
  }
  hadAll.add(document);
  return next(document, token);
};
