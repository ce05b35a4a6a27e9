import type { ViewDot, ViewFit, ViewQuery, ViewSurface } from "../api.gen";
import { button, el, svg } from "../dom";
import { formatNumber } from "../format";
import { t } from "../i18n";
import { arrows, type Scale, Sheet } from "./axes";
import type { Host } from "./kinds";

/** What a plane asks of the workbench: to add a row of numbers, to drop the last, or to drop all. */
export type Addition = number[] | "undo" | "clear";

/** The share of an axis that an arrow key moves the cursor. */
const stride = 1 / 40;

let clips = 0;

/** A table's rows on two axes. In the workbench, a click or Enter adds one. */
export abstract class PlaneElement<View extends ViewFit | ViewSurface> extends HTMLElement {
  readonly lasting = true;
  protected view: View | undefined;
  protected readonly legend = el("div", "legend");

  readonly #host: Host;
  readonly #chart = el("div", "chart");
  readonly #sheet = new Sheet(this.#chart, () => this.#plot());
  readonly #cursor = svg("circle", { class: "cursor", r: 7 });
  readonly #status = el("span", "status");
  readonly #axes = el("span", "choices");
  readonly #adding = el("span", "adding");
  readonly #clip = `plane-${++clips}`;
  /** Points that the run on show does not have yet. */
  #pending: ViewDot[] = [];
  #chosen: { path: string | undefined; along: string[] } | undefined;
  #scales: { x: Scale; y: Scale } | undefined;
  /** The keyboard's place, as shares of the axes. */
  #at: [number, number] = [0.5, 0.5];

  /** Draws what lies under the dots. */
  protected abstract under(view: View, x: Scale, y: Scale): SVGElement[];
  /** The names of the inputs on the axes. */
  protected abstract along(view: View): string[];
  /** The class of a new point, from 0, if points have classes. */
  protected newClass(): number | undefined {
    return undefined;
  }
  protected colourOf(_: ViewDot): string {
    return "";
  }

  constructor(host: Host) {
    super();
    this.#host = host;
    this.#status.role = "status";
    const remover = (label: string, change: "undo" | "clear") => {
      const made = button(label, "", () => this.#ask(change));
      made.dataset.action = `${change}-points`;
      return made;
    };
    this.#adding.append(this.#status, remover(t("Undo"), "undo"), remover(t("Remove all"), "clear"));
    // A click would be lost if a new frame replaced the mark under the button while it was down.
    this.#chart.addEventListener("pointerup", ({ button, clientX, clientY }) => {
      const { left, top } = this.#chart.getBoundingClientRect();
      if (button === 0) this.#add(clientX - left, clientY - top);
    });
    this.#chart.addEventListener("keydown", (event) => this.#press(event));
  }

  connectedCallback(): void {
    this.classList.add("plane");
    this.replaceChildren(el("div", "tools", this.legend, this.#axes, this.#adding), this.#chart);
  }

  /** Another run may have other columns, so the choice of axes holds for one. */
  get query(): ViewQuery {
    return this.#chosen && this.#chosen.path === this.#host.path ? { along: this.#chosen.along } : {};
  }

  protected get open(): boolean {
    return Boolean(this.view?.whole && this.closest("[data-adds-points]"));
  }

  draw(view: View): string | undefined {
    if (!view.xLabel) return view.note;
    const [count, before] = [added(view), added(this.view)];
    this.#pending = count < before ? [] : this.#pending.slice(count - before);
    this.view = view;
    this.#offerInputs(view);
    this.#adding.hidden = !this.open;
    if (this.open) {
      [this.#chart.tabIndex, this.#chart.role] = [0, "application"];
      this.#chart.ariaLabel = t("Arrow keys move the cursor, Enter adds a point, and Backspace removes the last.");
    } else for (const name of ["tabindex", "role", "aria-label"]) this.#chart.removeAttribute(name);
    for (const button of this.#adding.querySelectorAll("button")) button.hidden = count === 0;
    if (count !== before || !this.#status.textContent)
      this.#status.textContent = count ? t("Points added: {0}", count) : t("Click to add a point.");
    this.#sheet.root.ariaLabel = t("{0}. The table has the numbers.", view.title);
    this.#plot();
  }

  #offerInputs(view: View): void {
    const [along, inputs] = [this.along(view), view.inputs ?? []];
    const offered = JSON.stringify([along, inputs]);
    if (offered === this.#axes.dataset.offered) return;
    this.#axes.dataset.offered = offered;
    const selects = (inputs.length > along.length ? along : []).map((chosen, axis) => {
      const select = el("select", "", ...inputs.map((name) => new Option(name, name, false, name === chosen)));
      select.ariaLabel = axis ? t("Input on the vertical axis") : t("Input on the horizontal axis");
      select.addEventListener("change", () => {
        this.#chosen = { path: this.#host.path, along: along.with(axis, select.value) };
        this.#host.requery();
      });
      return select;
    });
    this.#axes.replaceChildren(...selects);
  }

  #press(event: KeyboardEvent): void {
    const arrow = arrows[event.key];
    if (arrow) {
      const moved = (share: number, by: number) => Math.min(Math.max(share + by * stride, 0), 1);
      this.#at = [moved(this.#at[0], arrow[0]), moved(this.#at[1], -arrow[1])];
      const [left, top] = this.#placeCursor();
      this.#status.textContent = [this.#scales?.x.invert(left), this.#scales?.y.invert(top)]
        .map((value) => formatNumber(value ?? 0, 3))
        .join(", ");
    } else if (event.key === "Enter" || event.key === " ") this.#add(...this.#placeCursor());
    else if (event.key === "Backspace" || event.key === "Delete") this.#ask("undo");
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  #placeCursor(): [number, number] {
    const pixel = (scale: Scale | undefined, share: number) => {
      const [from = 0, to = 0] = scale?.range() ?? [];
      return from + share * (to - from);
    };
    const place: [number, number] = [pixel(this.#scales?.x, this.#at[0]), pixel(this.#scales?.y, this.#at[1])];
    this.#cursor.setAttribute("transform", `translate(${place})`);
    return place;
  }

  #add(left: number, top: number): void {
    const { view } = this;
    if (!view || !this.#scales || !this.open) return;
    const [across, up] = [this.#scales.x.invert(left), this.#scales.y.invert(top)];
    const [x, y] = [rounded(across, view.right - view.left), rounded(up, view.top - view.bottom)];
    if (x < view.left || x > view.right || y < view.bottom || y > view.top) return;
    const chosen = this.newClass();
    this.#pending.push({ x, y, class: chosen, added: true });
    this.#ask(chosen === undefined ? [x, y] : [x, y, chosen + 1]);
  }

  #ask(detail: Addition): void {
    if (!Array.isArray(detail)) this.#pending = [];
    this.#plot();
    this.dispatchEvent(new CustomEvent("add-point", { bubbles: true, detail }));
  }

  #plot(): void {
    const { view } = this;
    if (!view) return;
    this.#scales = this.#sheet.axes(
      { label: view.xLabel, low: view.left, high: view.right },
      { label: view.yLabel, low: view.bottom, high: view.top },
    );
    const { x, y } = this.#scales;
    const dots = [...(view.dots ?? []), ...this.#pending].map((dot) => {
      const r = this.#sheet.em * (dot.added ? 0.38 : 0.16);
      const mark = svg("circle", { class: dot.added ? "dot added" : "dot", cx: x(dot.x), cy: y(dot.y), r });
      mark.style.fill = this.colourOf(dot);
      return mark;
    });
    this.#sheet.root.append(
      svg("clipPath", { id: this.#clip }, svg("rect", areaOf(view, x, y))),
      svg("g", { "clip-path": `url(#${this.#clip})` }, ...this.under(view, x, y)),
      ...dots,
      this.#cursor,
    );
    this.#placeCursor();
  }
}

/** The rectangle that a plane's axes enclose, in pixels. */
export function areaOf({ left, right, bottom, top }: ViewFit | ViewSurface, x: Scale, y: Scale) {
  return { x: x(left), y: y(top), width: Math.max(x(right) - x(left), 0), height: Math.max(y(bottom) - y(top), 0) };
}

function added(view: ViewFit | ViewSurface | undefined): number {
  return view?.dots?.filter((dot) => dot.added).length ?? 0;
}

/** Keeps the digits that tell places on an axis of this span apart. */
function rounded(value: number, span: number): number {
  return Number(value.toFixed(Math.min(Math.max(3 - Math.floor(Math.log10(span)), 0), 100)));
}
