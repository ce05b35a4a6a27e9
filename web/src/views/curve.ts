import type { ViewCurve, ViewSeries } from "../api.gen";
import { el } from "../dom";
import { formatBetter, formatNumber } from "../format";
import { t } from "../i18n";
import type { Host } from "./kinds";
import { Plot, styleClass } from "./plot";

const isPart = (series: ViewSeries) => series.style === "part";

/** Series over training: one chart, and under it a small one for each term, which has its own scale. */
export default class CurveElement extends HTMLElement {
  readonly timeless = true;
  readonly #host: Host | undefined;
  #epochs: number[] = [];
  #series: ViewSeries[] = [];
  #layout = "";
  #plots: { plot: Plot; shows(series: ViewSeries): boolean }[] = [];
  #readouts = new Map<string, HTMLElement>();
  #hovered: number | undefined;
  readonly #xLabel = el("span");

  constructor(host?: Host) {
    super();
    this.#host = host;
  }

  draw(curve: ViewCurve): string | undefined {
    if (!curve.series?.length) return curve.note ?? t("This curve has no series.");
    [this.#epochs, this.#series] = [curve.epochs ?? [], curve.series];
    const labels = curve.series.map(({ label, style }) => [label, style]);
    const layout = JSON.stringify([curve.yLabel, curve.better, labels, getComputedStyle(this).fontSize]);
    if (layout !== this.#layout) this.#build(curve);
    this.#layout = layout;
    for (const { plot, shows } of this.#plots)
      plot.setData(this.#epochs, this.#series.filter(shows), this.#host?.link.epoch);
    this.#read();
  }

  disconnectedCallback(): void {
    this.#clear();
  }

  #clear(): void {
    for (const { plot } of this.#plots) plot.destroy();
    [this.#plots, this.#layout, this.#readouts] = [[], "", new Map()];
  }

  #build(curve: ViewCurve): void {
    this.#clear();
    const legend = el("div", "legend");
    const chart = el("div", "chart");
    const terms = el("div", "terms");
    [chart.role, chart.ariaLabel] = ["img", t("{0}, by epoch. The table has the numbers.", curve.title)];
    const better = formatBetter(curve.better);
    this.replaceChildren(legend, chart, el("p", "axis", el("span", "", better), this.#xLabel), terms);

    const sparks = new Map<string, HTMLElement>();
    for (const series of this.#series) {
      const readout = el("b");
      this.#readouts.set(series.name, readout);
      if (isPart(series)) {
        // Two blocks may have terms of one label. A term's name starts with its block.
        const shared = this.#series.some((other) => other !== series && other.label === series.label);
        const text = shared ? `${series.label} (${series.name.split(".")[0]})` : series.label;
        const [label, spark] = [el("span", "", text), el("div", "spark")];
        label.title = text;
        const row = el("div", "", label, spark, readout);
        [row.dataset.term, row.tabIndex] = [series.name, 0];
        terms.append(row);
        sparks.set(series.name, spark);
      } else {
        legend.append(
          el("span", "", el("i", `swatch ${styleClass(series.style)}`), el("span", "", series.label), readout),
        );
      }
    }

    this.#addPlot(chart, (series) => !isPart(series), curve.yLabel);
    for (const [name, spark] of sparks) this.#addPlot(spark, (series) => series.name === name);
  }

  #addPlot(host: HTMLElement, shows: (series: ViewSeries) => boolean, yLabel?: string): void {
    const onHover = (index: number | undefined) => {
      this.#hovered = index;
      this.#read();
    };
    this.#plots.push({ plot: new Plot(host, { series: this.#series.filter(shows), yLabel, onHover }), shows });
  }

  /** Writes each series' value at the epoch under the pointer, or that on show, or else its last. */
  #read(): void {
    const shown = this.#host?.link.epoch;
    const at =
      this.#hovered ?? (shown === undefined ? undefined : this.#epochs.findLastIndex((epoch) => epoch <= shown));
    this.#xLabel.textContent = at === undefined ? t("epoch") : t("epoch {0}", this.#epochs[at] ?? 0);
    for (const { name, values } of this.#series) {
      const value = at === undefined ? values?.findLast((value) => value !== undefined) : values?.[at];
      this.#readouts.get(name)?.replaceChildren(value === null ? t("not finite") : formatNumber(value));
    }
  }
}

customElements.define("bdl-curve", CurveElement);

/** Draws a curve out of sight. A page's first chart is much the slowest, and should not be the one after Train. */
export function rehearse(): void {
  const series = ["lead", "part"].map((style) => ({ name: style, label: style, style, values: [-1e5, 0.5] }));
  const curve = { title: "", yLabel: "y", better: "higher", epochs: [0, 1], steps: [0, 1], series };
  const element = new CurveElement();
  element.className = "rehearsal";
  document.body.append(element);
  element.draw(curve);
  requestAnimationFrame(() => element.remove());
}
