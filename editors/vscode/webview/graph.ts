// Draws what src/graph.ts sends. Names from the module are only ever set as text.
import { Graph, layout } from "@dagrejs/dagre";
import type { EdgeLabel, GraphLabel, NodeLabel, Point } from "@dagrejs/dagre";
import type { Drawing, FromView, ToView } from "../src/messages";

declare function acquireVsCodeApi(): { postMessage(message: FromView): void };

const NODE_HEIGHT = 28;
const LABEL_HEIGHT = 14;
const TOOLTIPS: Record<string, string> = {
  divergent: "Divergent: only some invocations reach this block",
  "may-diverge": "This block may be divergent",
};

const host = acquireVsCodeApi();
const select = document.querySelector("select") as HTMLSelectElement;
const heading = document.querySelector("h1") as HTMLElement;
const main = document.querySelector("main") as HTMLElement;
const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

function svg(
  tag: string,
  attributes: Record<string, string | number>,
  ...inside: (Node | string)[]
) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...inside);
  return element;
}

function arrange({ nodes, edges }: Drawing) {
  ruler.font = getComputedStyle(main).font;
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ nodesep: 24, edgesep: 14, ranksep: 30, marginx: 16, marginy: 16 });
  for (const { id, label, divergence } of nodes) {
    const width = ruler.measureText(label).width + 24;
    graph.setNode(id, { label, class: divergence, width, height: NODE_HEIGHT });
  }
  for (const [index, { from, to, kind, label = "" }] of edges.entries()) {
    const size = { width: ruler.measureText(label).width, height: LABEL_HEIGHT };
    // Branches are kept straight before the edges that only declare structure.
    const weight = kind === "merge" || kind === "continue" ? 1 : 4;
    const edge = { ...(label ? size : {}), labelpos: "c" as const, weight, kind, label };
    graph.setEdge(from, to, edge, String(index));
  }
  layout(graph);
  return graph;
}

/** A line from the first point to the last, with the corners between them rounded. */
function curve(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const next = points[index + 1];
      if (index === 0) return `M${x},${y}`;
      return next ? `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}` : `L${x},${y}`;
    })
    .join(" ");
}

function drawEdge(edge: EdgeLabel): SVGElement {
  const [kind, label] = [edge.kind as string, edge.label as string];
  const line = svg("path", { d: curve(edge.points ?? []), "marker-end": "url(#arrow)" });
  const name = label ? [svg("text", { x: edge.x ?? 0, y: edge.y ?? 0 }, label)] : [];
  return svg("g", { class: `edge ${kind}` }, line, ...name);
}

function drawNode(id: string, laidOut: NodeLabel): SVGElement {
  const { x = 0, y = 0, width, height, label = "", class: divergence = "" } = laidOut;
  const node = svg(
    "g",
    { class: `node ${divergence}`, "data-id": id, role: "link", tabindex: 0 },
    svg("title", {}, TOOLTIPS[divergence] ?? ""),
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 4 }),
    svg("text", { x, y }, label),
  );
  node.addEventListener("click", () => {
    host.postMessage({ clicked: id });
  });
  node.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") host.postMessage({ clicked: id });
  });
  return node;
}

function draw(drawing: Drawing): SVGElement {
  const graph = arrange(drawing);
  const { width = 0, height = 0 } = graph.graph();
  const arrow = { viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6 };
  return svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}` },
    svg("marker", { ...arrow, id: "arrow", orient: "auto" }, svg("path", { d: "M0,0 8,4 0,8z" })),
    ...graph.edges().map((edge) => drawEdge(graph.edge(edge))),
    ...graph.nodes().map((id) => drawNode(id, graph.node(id))),
  );
}

function paragraph(text: string): HTMLElement {
  return Object.assign(document.createElement("p"), { textContent: text });
}

window.addEventListener("message", ({ data: { drawing, current } }: MessageEvent<ToView>) => {
  if (drawing) {
    heading.textContent = heading.title = drawing.title;
    main.replaceChildren(drawing.nodes.length ? draw(drawing) : paragraph(drawing.notice ?? ""));
  }
  for (const node of main.querySelectorAll<SVGElement>(".node")) {
    const wasCurrent = node.classList.contains("current");
    if (node.classList.toggle("current", node.dataset.id === current) && !wasCurrent) {
      node.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }
});

function askForGraph(): void {
  host.postMessage({ kind: select.value });
}
select.addEventListener("change", askForGraph);
askForGraph();
