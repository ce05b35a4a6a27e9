import type { ViewEdge, ViewNode, ViewTree } from "../api.gen";
import { el } from "../dom";
import { formatNumber, formatShare } from "../format";
import { t } from "../i18n";
import { selecting, topicRow } from "./topics";

/** The hierarchy as an outline in columns. A line is thicker where the parent's weight is larger. */
export default class TreeElement extends HTMLElement {
  draw(tree: ViewTree): string | undefined {
    const [nodes, edges] = [tree.nodes ?? [], tree.edges ?? []];
    if (nodes.length === 0) return t("The hierarchy has no topics.");
    const edgeTo = new Map(edges.map((edge) => [edge.child, edge]));
    const childrenOf = Map.groupBy(nodes, ({ id }) => edgeTo.get(id)?.parent);
    const heaviest = Math.max(...edges.map((edge) => edge.weight));

    // Nodes keep the server's order, so that a topic moves only when its parent changes.
    const branch = (node: ViewNode): HTMLElement => {
      const children = childrenOf.get(node.id) ?? [];
      const item = el("li", node.layer > 0 ? "unit" : "", line(node, edgeTo.get(node.id)));
      item.style.setProperty("--weight", String((edgeTo.get(node.id)?.weight ?? 0) / heaviest));
      if (children.length > 0) item.append(el("ul", "", ...children.map(branch)));
      return item;
    };
    const roots = nodes.filter(({ id }) => !edgeTo.has(id));
    const outline = el("ul", "", ...roots.filter((node) => node.layer > 0).map(branch));
    const loose = roots.filter((node) => node.layer === 0);
    if (loose.length > 0) {
      outline.append(el("li", "loose", el("div", "topic", t("No parent")), el("ul", "", ...loose.map(branch))));
    }
    this.dataset.roving = "";
    this.replaceChildren(outline);
  }
}

function line(node: ViewNode, edge: ViewEdge | undefined): HTMLElement {
  const row = topicRow(node);
  if (node.layer === 0) selecting(row, node.id);
  row.title += `\n${node.layer > 0 ? t("On in {0} of rows", formatShare(node.share)) : t("{0} of all words", formatShare(node.share))}`;
  if (edge) row.title += `\n${t("Weight {0} from {1}", formatNumber(edge.weight), edge.parent)}`;
  return row;
}

customElements.define("bdl-tree", TreeElement);
