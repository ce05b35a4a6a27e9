import { select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import type { ViewGraph, ViewGraphNode } from "../api.gen";
import { el } from "../dom";
import { nameOf } from "../format";
import { t } from "../i18n";

/** These read on light and dark alike, and are those of the exported figure. */
const colours = "2f7ed8 e8833a 2aa876 d64570 9467d9 c9a400 27b3cc a5693f e377c2 7cab2f 5a67c4 8a94a3".split(" ");
const margin = 10;
/** How near a pointer must be to a node, in pixels. */
const reach = 10;

export const colourOf = (community: number) => `#${colours[Math.max(community - 1, 0) % colours.length]}`;

/** Paints a graph on a canvas that pans and zooms, at most once a frame. */
export class GraphCanvas {
  readonly #canvas = el("canvas");
  readonly root = el("div", "drawing", this.#canvas);
  /** The community that stands out, if any. */
  lit: number | undefined;
  #graph: ViewGraph | undefined;
  #transform = zoomIdentity;
  #due = false;
  readonly #centreOn: (x: number, y: number) => void;

  constructor(pick: (node: ViewGraphNode | undefined) => void) {
    const canvas = this.#canvas;
    canvas.role = "img";
    const zooming = zoom<HTMLCanvasElement, unknown>()
      .scaleExtent([1, 40])
      .filter((event) => (event.type === "wheel" ? event.ctrlKey : !event.button))
      .on("zoom", ({ transform }) => {
        this.#transform = transform;
        this.#repaint();
      });
    const target = select(canvas).call(zooming);
    this.#centreOn = (x, y) => zooming.translateTo(target, x, y);
    const tool = (text: string, label: string, act: () => void) =>
      Object.assign(el("button", "", text), { title: label, ariaLabel: label, onclick: act });
    this.root.append(
      el(
        "div",
        "zooming",
        tool("+", t("Zoom in"), () => zooming.scaleBy(target, 2)),
        tool("−", t("Zoom out"), () => zooming.scaleBy(target, 0.5)),
        tool("↺", t("See the whole graph"), () => zooming.transform(target, zoomIdentity)),
      ),
    );
    canvas.addEventListener("click", (event) => pick(this.#nodeAt(event)));
    canvas.addEventListener("pointermove", (event) => {
      const node = this.#nodeAt(event);
      canvas.title = node ? nameOf(node) : "";
      canvas.classList.toggle("pointing", node !== undefined);
    });
    new ResizeObserver(() => this.#repaint()).observe(this.root);
  }

  show(graph: ViewGraph): void {
    const newFocus = graph.focus !== this.#graph?.focus;
    this.#graph = graph;
    const [x, y] = (newFocus && this.#places()[graph.nodes?.findIndex(({ id }) => id === graph.focus) ?? -1]) || [0, 0];
    const outside = Math.min(x, y, this.root.clientWidth - x, this.root.clientHeight - y) < 0;
    if (outside) this.#centreOn(...this.#transform.invert([x, y]));
    const [nodes, links] = [graph.nodes?.length ?? 0, (graph.links?.length ?? 0) / 2];
    this.#canvas.ariaLabel = t("A graph of {0} nodes and {1} links. The table has the numbers.", nodes, links);
    this.#repaint();
  }

  light(community: number | undefined): void {
    this.lit = community;
    this.#repaint();
  }

  /** Returns each node's place in pixels. */
  #places(): [number, number][] {
    const [width, height] = [this.root.clientWidth - 2 * margin, this.root.clientHeight - 2 * margin];
    return (this.#graph?.nodes ?? []).map(({ x, y }) =>
      this.#transform.apply([margin + x * width, margin + y * height]),
    );
  }

  #nodeAt({ offsetX, offsetY }: MouseEvent): ViewGraphNode | undefined {
    const distances = this.#places().map(([x, y]) => Math.hypot(x - offsetX, y - offsetY));
    return this.#graph?.nodes?.[distances.indexOf(Math.min(reach, ...distances))];
  }

  #repaint(): void {
    if (this.#due) return;
    this.#due = true;
    requestAnimationFrame(() => {
      this.#due = false;
      const pen = this.#canvas.getContext("2d");
      if (pen && this.#graph) this.#paint(pen, this.#graph);
    });
  }

  #paint(pen: CanvasRenderingContext2D, graph: ViewGraph): void {
    const { clientWidth, clientHeight } = this.root;
    [this.#canvas.width, this.#canvas.height] = [clientWidth * devicePixelRatio, clientHeight * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    const css = getComputedStyle(this.root);
    const [nodes, links, places] = [graph.nodes ?? [], graph.links ?? [], this.#places()];
    const at = (node: number | undefined) => places[node ?? -1] ?? [0, 0];
    const focus = nodes.findIndex(({ id }) => id === graph.focus);
    // Many short paths are much quicker to paint than one that crosses itself.
    const line = (from: number | undefined, to: number | undefined) => {
      pen.beginPath();
      pen.moveTo(...at(from));
      pen.lineTo(...at(to));
      pen.stroke();
    };
    const size = Math.min(Math.sqrt((clientWidth * clientHeight * this.#transform.k) / nodes.length) / 7, 5);
    const circle = (node: number, extra = 0) => {
      pen.beginPath();
      pen.arc(...at(node), size * ((nodes[node]?.degree ?? 0) + 1) ** 0.25 + extra, 0, 2 * Math.PI);
    };

    Object.assign(pen, { strokeStyle: css.getPropertyValue("--wire"), globalAlpha: 0.3, lineWidth: 0.7 });
    for (let i = 0; i < links.length; i += 2) line(links[i], links[i + 1]);
    for (const [i, { community }] of nodes.entries()) {
      pen.globalAlpha = this.lit === undefined || this.lit === community ? 0.9 : 0.12;
      pen.fillStyle = colourOf(community);
      circle(i);
      pen.fill();
    }
    Object.assign(pen, { globalAlpha: 1, lineWidth: 1.6 });
    for (let i = 0; i < links.length; i += 2) {
      if (links[i] === focus || links[i + 1] === focus) line(links[i], links[i + 1]);
    }
    Object.assign(pen, { strokeStyle: css.color, lineWidth: 1.2 });
    for (const { source, target } of graph.predicted ?? []) {
      pen.setLineDash([4, 3]);
      // An arc stays in sight when its ends are close, as they mostly are.
      const [[ax, ay], [bx, by]] = [at(source), at(target)];
      const bend = 0.15 + 36 / (Math.hypot(bx - ax, by - ay) + 0.01);
      pen.beginPath();
      pen.moveTo(ax, ay);
      pen.quadraticCurveTo((ax + bx) / 2 + bend * (by - ay), (ay + by) / 2 - bend * (bx - ax), bx, by);
      pen.stroke();
      pen.setLineDash([]);
      for (const end of [source, target]) {
        circle(end, end === focus ? 4 : 0.5);
        pen.stroke();
      }
    }
  }
}
