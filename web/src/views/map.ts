import type { ViewMap, ViewQuery, ViewSpot } from "../api.gen";
import { el, svg } from "../dom";
import { formatNumber, nameOf } from "../format";
import { t } from "../i18n";
import { extent, type Scale, Sheet } from "./axes";
import type { Host } from "./kinds";
import { FocusChooser } from "./query";

/** The radius, in standard deviations, that holds 90% of a Gaussian in two dimensions. */
const radius90 = Math.sqrt(-2 * Math.log(0.1));

/** A hinge in two dimensions, with one row before and after the task's evidence. Rows carry data-row. */
export default class MapElement extends HTMLElement {
  readonly #chart = el("div", "chart");
  readonly #facts = el("div", "facts");
  readonly #sheet = new Sheet(this.#chart, () => this.#plot());
  #map: ViewMap | undefined;

  readonly #chooser: FocusChooser;
  readonly controls: HTMLElement;

  constructor(host: Host) {
    super();
    this.#chooser = new FocusChooser(host);
    this.controls = this.#chooser.root;
  }

  get query(): ViewQuery {
    return this.#chooser.query;
  }

  connectedCallback(): void {
    this.replaceChildren(this.#chart, this.#facts);
  }

  draw(map: ViewMap): string | undefined {
    if (!map.points?.length) return t("The hinge has no rows.");
    this.#map = map;
    this.#chooser.show(map);
    this.#describe(map);
    this.#plot();
  }

  #describe({ focus, content, posterior, neighbours, hinge }: ViewMap): void {
    const fact = (kind: string, label: string, { variance }: ViewSpot) =>
      el(
        "p",
        `spot ${kind}`,
        el("i"),
        el("span", "", label),
        el("small", "", t("variance"), " ", el("b", "", formatNumber(variance, 2))),
      );
    const recommends = this.closest(".recommends") !== null;
    const nearest = (neighbours ?? []).map((row) => {
      const button = el("button", "link", nameOf(row));
      button.dataset.row = row.id;
      return el("li", "", button);
    });
    this.#facts.replaceChildren(
      el("strong", "", focus.id ? nameOf(focus) : t("Your text")),
      fact("content", recommends ? t("Where its content put it") : t("Where perception put it"), content),
      fact("posterior", recommends ? t("Where the ratings moved it") : t("Where the task moved it"), posterior),
      el(
        "p",
        "help",
        hinge === "zv"
          ? t("With zero variance, no row can be moved on its own.")
          : t("Each ellipse holds 90% of the belief."),
      ),
      el("h3", "", t("Nearest")),
      el("ol", "", ...nearest),
    );
  }

  #plot(): void {
    const map = this.#map;
    if (!map) return;
    const [points, spots] = [map.points ?? [], [map.content, map.posterior]];
    const span = (axis: "x" | "y", variance: "xx" | "yy") => {
      const edges = spots.flatMap((spot) =>
        [-1, 1].map((side) => spot[axis] + side * radius90 * Math.sqrt(spot[variance])),
      );
      const [low, high] = extent([...points.map((point) => point[axis]), ...edges], 0.04);
      return { low, high };
    };
    const { x, y } = this.#sheet.axes(
      { label: map.xLabel, ...span("x", "xx") },
      { label: map.yLabel, ...span("y", "yy") },
      true,
    );
    const em = this.#sheet.em;
    const dots = (rows: typeof points, name: string, r: number) =>
      rows.map((row) =>
        svg(
          "circle",
          { class: name, cx: x(row.x), cy: y(row.y), r, "data-row": row.id },
          svg("title", {}, nameOf(row)),
        ),
      );
    const [from, to] = [map.content, map.posterior];
    this.#sheet.root.ariaLabel = t("{0}, with {1} in focus. The table has the numbers.", map.title, nameOf(map.focus));
    this.#sheet.root.append(
      ...dots(points, "row", em / 4.5),
      ...dots(map.neighbours ?? [], "row near", em / 3.6),
      ellipse("content", from, x, y),
      ellipse("posterior", to, x, y),
      svg("line", { class: "move", x1: x(from.x), y1: y(from.y), x2: x(to.x), y2: y(to.y) }),
      svg("circle", { class: "centre content", cx: x(from.x), cy: y(from.y), r: em / 2.8 }),
      svg("circle", { class: "centre posterior", cx: x(to.x), cy: y(to.y), r: em / 3.4 }),
    );
  }
}

/** The scales must be equally long, so that the covariance's eigenvectors stay at right angles. */
function ellipse(name: string, spot: ViewSpot, x: Scale, y: Scale): SVGElement {
  const [mean, gap] = [(spot.xx + spot.yy) / 2, Math.hypot((spot.xx - spot.yy) / 2, spot.xy)];
  const pixels = (variance: number) => radius90 * Math.sqrt(Math.max(variance, 0)) * (x(1) - x(0));
  const degrees = (-90 / Math.PI) * Math.atan2(2 * spot.xy, spot.xx - spot.yy);
  const transform = `translate(${x(spot.x)} ${y(spot.y)}) rotate(${degrees})`;
  return svg("ellipse", { class: name, rx: pixels(mean + gap), ry: pixels(mean - gap), transform });
}

customElements.define("bdl-map", MapElement);
