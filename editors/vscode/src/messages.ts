// What the extension and the graph's webview say to each other.

export interface Drawing {
  title: string;
  /** Why there are no nodes. */
  notice?: string;
  nodes: { id: string; label: string; divergence?: string }[];
  edges: { from: string; to: string; kind: string; label?: string }[];
}

/** `current` is the node that holds the cursor. A drawing is sent only when it has changed. */
export interface ToView {
  drawing?: Drawing;
  current?: string;
}

/** The view sends `kind` when it has loaded, and whenever the user picks another. */
export type FromView = { kind: string } | { clicked: string };
