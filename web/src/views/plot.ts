import uPlot from "uplot";
import type { ViewSeries } from "../api.gen";
import { tickLabels } from "../format";
import { ghostStyle } from "./previous";

const dashes: Record<string, number[]> = { zv: [0.1, 5], hv: [7, 6] };
const shortestAxis = 5;

/** The CSS classes that give a series its colour, here and in legends. */
export function styleClass(style: string): string {
  return style.startsWith(ghostStyle) ? `ghost style-${style.slice(ghostStyle.length)}` : `style-${style}`;
}

type Options = {
  series: ViewSeries[];
  /** Axes are drawn only if there is a label for y. */
  yLabel?: string;
  onHover(index: number | undefined): void;
};

/** A uPlot chart over epochs that fills its host. */
export class Plot {
  readonly #chart: uPlot;
  readonly #resizing: ResizeObserver;
  #marked: number | undefined;

  constructor(host: HTMLElement, { series, yLabel, onHover }: Options) {
    const css = getComputedStyle(host);
    const colour = (name: string) => css.getPropertyValue(`--${name}`).trim();
    const size = () => ({ width: Math.max(host.clientWidth, 1), height: Math.max(host.clientHeight, 1) });
    const em = Math.round(0.88 * Number.parseFloat(css.fontSize));
    const axis: uPlot.Axis = {
      show: yLabel !== undefined,
      labelSize: em + 4,
      font: `${em}px ${css.fontFamily}`,
      labelFont: `${em}px ${css.fontFamily}`,
      gap: 5,
      stroke: () => colour("muted"),
      grid: { stroke: () => colour("grid"), width: 1 },
      ticks: { show: false },
    };
    const tickWidth = (_: uPlot, labels: string[] | null) =>
      em * (0.9 + 0.64 * Math.max(2, ...(labels ?? []).map((label) => label.length)));
    // The legend names the series too, so a label that would be cut off is left out.
    const fittedLabel = ({ ctx, bbox }: uPlot) => {
      ctx.save();
      ctx.font = `${em}px ${css.fontFamily}`;
      const { width } = ctx.measureText(yLabel ?? "");
      ctx.restore();
      return width > bbox.height / devicePixelRatio + 2 * em ? "" : (yLabel ?? "");
    };
    const line = ({ style }: ViewSeries): uPlot.Series => {
      const kind = style.replace(ghostStyle, "");
      const stroke = () => colour(kind) + (kind === style ? "" : "80");
      return {
        stroke,
        width: style === "part" || style === "baseline" ? em / 8 : em / 4.8,
        cap: "round",
        dash: dashes[kind]?.map((length) => (length * devicePixelRatio * em) / 12),
        points: {
          show: (chart, i) => [...(chart.data[i] ?? [])].filter((value) => value != null).length < 3, // too few for a line
          size: 6,
          fill: stroke,
        },
      };
    };

    this.#chart = new uPlot(
      {
        ...size(),
        padding: yLabel === undefined ? [3, 3, 3, 3] : [em, 1.4 * em, 0, 0],
        legend: { show: false },
        cursor: { y: false, drag: { x: false }, points: { show: false } },
        scales: { x: { time: false, range: ({ data }) => [0, Math.max(data[0].at(-1) ?? 0, shortestAxis)] } },
        axes: [
          { ...axis, size: em + 7, space: 3.4 * em, incrs: wholeSteps() },
          { ...axis, label: fittedLabel, size: tickWidth, space: 2.4 * em, values: (_, ticks) => tickLabels(ticks) },
        ],
        series: [{}, ...series.map(line)],
        hooks: {
          setCursor: [(chart) => onHover(chart.cursor.idx ?? undefined)],
          draw: [(chart) => this.#mark(chart, colour("accent"))],
        },
      },
      [[], ...series.map(() => [])],
      host,
    );
    this.#resizing = new ResizeObserver(() => host.clientWidth > 0 && this.#chart.setSize(size()));
    this.#resizing.observe(host);
  }

  /** Sets each series' values at the epochs. Nulls are gaps, and a line is drawn at the marked epoch. */
  setData(epochs: number[], series: ViewSeries[], marked: number | undefined): void {
    this.#marked = marked;
    this.#chart.setData([epochs, ...series.map(({ values }) => values ?? [])]);
  }

  #mark({ ctx, bbox }: uPlot, colour: string): void {
    if (this.#marked === undefined) return;
    ctx.save();
    ctx.fillStyle = colour;
    const x = this.#chart.valToPos(this.#marked, "x", true);
    ctx.fillRect(x - devicePixelRatio, bbox.top, 2 * devicePixelRatio, bbox.height);
    ctx.restore();
  }

  destroy(): void {
    this.#resizing.disconnect();
    this.#chart.destroy();
  }
}

function wholeSteps(): number[] {
  return [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((power) => [power, 2 * power, 5 * power]);
}
