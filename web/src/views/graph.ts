import type { ViewGraph, ViewGraphNode, ViewNewLink } from "../api.gen";
import { el, onClick } from "../dom";
import { nameOf } from "../format";
import { t } from "../i18n";
import { colourOf, GraphCanvas } from "./graph-canvas";
import type { Host } from "./kinds";
import { Picker } from "./picker";

const listedLinks = 10;

/** A graph, beside its communities and its likeliest new links. Nodes in the lists carry data-row. */
export default class GraphElement extends HTMLElement {
  readonly #canvas: GraphCanvas;
  readonly #communities = el("div", "facts communities");
  readonly #links = el("div", "new-links");
  readonly #side = el("div", "facts");
  readonly #finder: HTMLElement;
  readonly #host: Host;
  #graph: ViewGraph | undefined;

  constructor(host: Host) {
    super();
    const clear = () => host.link.select(undefined);
    this.#canvas = new GraphCanvas((node) => (node ? host.select(node.id) : clear()));
    const rows = () => `${host.path}/views/${encodeURIComponent(host.name)}/rows`;
    this.#finder = new Picker(t("Find by title or id"), rows, ({ id }) => (id ? host.select(id) : clear())).root;
    this.#host = host;
    this.#side.append(this.#finder, this.#links);
    onClick(this, "[data-action=all-links]", clear);
    onClick(this, "[data-community]", ({ dataset }) => {
      const community = Number(dataset.community);
      this.#canvas.light(this.#canvas.lit === community ? undefined : community);
      this.#listCommunities();
      this.querySelector<HTMLElement>(`[data-community="${community}"]`)?.focus();
    });
  }

  connectedCallback(): void {
    this.replaceChildren(this.#communities, this.#canvas.root, this.#side);
  }

  draw(graph: ViewGraph): string | undefined {
    if (!graph.nodes?.length) return t("The graph has no nodes.");
    this.#graph = graph;
    this.#finder.hidden = !this.#host.path;
    this.#listCommunities();
    this.#listLinks(graph, graph.nodes);
    this.#canvas.show(graph);
  }

  #listCommunities(): void {
    const keys = (this.#graph?.communities ?? []).map(({ size, about }, i) => {
      const swatch = el("i");
      swatch.style.background = colourOf(i + 1);
      const key = el("button", "", swatch, el("span", "", `${i + 1}  ${about}`), el("small", "", String(size)));
      key.dataset.community = String(i + 1);
      key.title = about;
      key.ariaPressed = String(this.#canvas.lit === i + 1);
      return key;
    });
    this.#communities.hidden = keys.length === 0;
    this.#communities.replaceChildren(el("h3", "", t("Communities")), ...keys);
  }

  #listLinks({ predicted, focus }: ViewGraph, nodes: ViewGraphNode[]): void {
    const end = (index: number) => {
      const node = nodes[index];
      if (!node || node.id === focus) return [];
      const button = el("button", "link", nameOf(node));
      button.dataset.row = node.id;
      return [button];
    };
    const item = ({ source, target, probability, hit }: ViewNewLink) =>
      el(
        "li",
        "",
        el("span", "", ...end(source), ...end(target)),
        el("b", "", hit ? "✓ " : "", probability > 0.999 ? ">0.999" : probability.toFixed(3)),
      );
    const focused = nodes.find(({ id }) => id === focus);
    const all = el("button", "link", t("Show the whole graph's"));
    all.dataset.action = "all-links";
    this.#links.replaceChildren(
      el("h3", "", focused ? t("Likeliest new links of {0}", nameOf(focused)) : t("Likeliest new links")),
      ...(focused ? [all] : []),
      el("ol", "", ...(predicted ?? []).slice(0, listedLinks).map(item)),
      el("p", "help", t("A tick marks a link in the validation set.")),
    );
  }
}

customElements.define("bdl-graph", GraphElement);
