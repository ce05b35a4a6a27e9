import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from "d3-scale";
import { svg } from "../dom";
import { tickLabels } from "../format";

export type Scale = ScaleContinuousNumeric<number, number>;

export type Tick = { at: number; label: string };

/** An axis's span in data. Ticks are chosen for it unless it brings its own. */
export type Axis = { label: string; low: number; high: number; log?: boolean; whole?: boolean; ticks?: Tick[] };

/** Which way each arrow key points on a screen. */
export const arrows: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Returns the least and greatest finite values, widened by a share of the distance between them. */
export function extent(values: (number | null | undefined)[], margin: number, log = false): [number, number] {
  const usable = values.filter((value): value is number => value != null && (!log || value > 0));
  const flat = log ? usable.map(Math.log) : usable;
  if (flat.length === 0) return log ? [0.1, 10] : [0, 1];
  const [low, high] = [flat.reduce((a, b) => Math.min(a, b)), flat.reduce((a, b) => Math.max(a, b))];
  const pad = high > low ? margin * (high - low) : log ? 1 : 0.1 * Math.abs(low) || 1;
  return log ? [Math.exp(low - pad), Math.exp(high + pad)] : [low - pad, high + pad];
}

/** An SVG that fills its host, and is drawn again whenever that changes size. */
export class Sheet {
  readonly root = svg("svg", { class: "sheet-svg", role: "img" });
  readonly #host: HTMLElement;

  constructor(host: HTMLElement, redraw: () => void) {
    this.#host = host;
    host.append(this.root);
    new ResizeObserver(() => host.clientWidth > 0 && redraw()).observe(host);
  }

  /** The size of the text on axes, in pixels. */
  get em(): number {
    return 0.88 * (Number.parseFloat(getComputedStyle(this.#host).fontSize) || 14);
  }

  /** Clears the sheet, draws a grid with its labels, and returns the scales. Square makes a unit as long on both axes. */
  axes(across: Axis, up: Axis, square = false): { x: Scale; y: Scale } {
    const [width, height, em] = [this.#host.clientWidth, this.#host.clientHeight, this.em];
    const slanted = across.log ? undefined : slantedTicks(across.ticks ?? [], width - 5 * em, height / 4, em);
    const [top, bottom, right] = [0.6 * em, height - 3 * em - (slanted?.depth ?? 0), width - em];
    const y = scaleOf(up).range([bottom, top]);
    const widest = Math.max(2, ...ticksOf(up, y, 2.8 * em).map(({ label }) => label.length));
    const left = em * (2 + 0.6 * (square ? 3 : widest));
    const x = scaleOf(across).range([left, right]);
    if (square) {
      const unit = Math.max((across.high - across.low) / (right - left), (up.high - up.low) / (bottom - top));
      const around = ({ low, high }: Axis, pixels: number) =>
        [-1, 1].map((side) => (low + high + side * unit * pixels) / 2);
      x.domain(around(across, right - left));
      y.domain(around(up, bottom - top));
    }
    const middle = (top + bottom) / 2;
    const marks = [
      ...(slanted?.ticks ?? ticksOf(across, x, 4.6 * em)).flatMap(({ at, label }) => [
        svg("line", { x1: x(at), x2: x(at), y1: top, y2: bottom }),
        slanted
          ? svg(
              "text",
              { class: "end", transform: `translate(${x(at) + 0.3 * em} ${bottom + 0.6 * em}) rotate(-60)` },
              label,
            )
          : svg("text", { x: x(at), y: bottom + 1.3 * em }, label),
      ]),
      ...ticksOf(up, y, 2.8 * em).flatMap(({ at, label }) => [
        svg("line", { x1: left, x2: right, y1: y(at), y2: y(at) }),
        svg("text", { class: "end", x: left - 0.4 * em, y: y(at) + 0.35 * em }, label),
      ]),
      svg("text", { x: (left + right) / 2, y: height - 0.35 * em }, across.label),
      svg("text", { x: em, y: middle, transform: `rotate(-90 ${em} ${middle})` }, up.label),
    ];
    this.root.replaceChildren(svg("g", { class: "axes" }, ...marks));
    return { x, y };
  }
}

/** The width of a letter, in ems. */
const letter = 0.55;

/**
 * Fits named ticks that would collide side by side: it keeps as many as the width takes, and shortens them in the
 * middle to the room below. Depth is what they need beyond a line's height.
 */
function slantedTicks(ticks: Tick[], width: number, room: number, em: number) {
  const longest = Math.max(0, ...ticks.map(({ label }) => label.length));
  if (longest * letter * em * ticks.length <= width) return undefined;
  const most = Math.min(longest, Math.max(6, Math.floor(room / (letter * em))), 28);
  const every = Math.ceil((ticks.length * 1.2 * em) / Math.max(width, 1));
  const shortened = (label: string) =>
    label.length > most ? `${label.slice(0, most >> 1)}…${label.slice((most >> 1) + 1 - most)}` : label;
  return {
    ticks: ticks.flatMap(({ at, label }, i) => (i % every === 0 ? { at, label: shortened(label) } : [])),
    depth: Math.max(0, most * letter - 1.2) * em,
  };
}

function scaleOf({ low, high, log }: Axis): Scale {
  return (log ? scaleLog() : scaleLinear()).domain([low, high]);
}

/** Chooses ticks that are about the given number of pixels apart. */
function ticksOf(axis: Axis, scale: Scale, space: number): Tick[] {
  if (axis.ticks) return axis.ticks;
  const [from = 0, to = 0] = scale.range();
  const count = Math.max(2, Math.min(Math.floor(Math.abs(to - from) / space), 10));
  // One tick alone would give no sense of scale.
  let values = scale
    .ticks(scale.ticks(count).length < 2 ? count + 2 : count)
    .filter((value) => !axis.whole || Number.isInteger(value));
  // A logarithmic scale offers every digit of every decade.
  for (const digits of axis.log ? ["125", "13", "1"] : []) {
    const fewer = scale.ticks(count).filter((value) => digits.includes(value.toExponential().charAt(0)));
    if (values.length > count + 1 && fewer.length > 1) values = fewer;
  }
  const labels = tickLabels(values);
  return values.map((at, i) => ({ at, label: labels[i] ?? "" }));
}
