import type { ViewPosition, ViewQuery, ViewSpace, ViewSteering } from "../api.gen";
import { button, el, svg } from "../dom";
import { t } from "../i18n";
import { arrows, extent, type Scale, Sheet } from "./axes";
import { paint } from "./images";
import type { Host } from "./kinds";

/** The milliseconds of a step, which is the pendulum's real time. */
const tick = 100;

/** The pixels that an arrow key moves the goal. */
const stride = 20;

/** One space, with the episode as it stands at a step. */
class Pane {
  readonly chart = el("div", "chart");
  readonly #title = el("h3");
  readonly root = el("section", "", this.#title, this.chart);
  readonly #sheet = new Sheet(this.chart, () => this.#plot());
  readonly #episode = svg("g", { class: "episode" });
  #shown: { space: ViewSpace; shades: number[] } | undefined;
  #step = 0;
  scales: { x: Scale; y: Scale } | undefined;

  show(space: ViewSpace, shades: number[]): void {
    [this.#shown, this.#title.textContent, this.root.hidden] = [{ space, shades }, space.title, !space.points?.length];
    this.#plot();
  }

  #plot(): void {
    if (!this.#shown || this.root.hidden) return;
    const { space, shades } = this.#shown;
    const points = space.points ?? [];
    const axis = (label: string, along: "x" | "y") => {
      const [low, high] = extent(
        points.map((point) => point[along]),
        0.05,
      );
      return { label, low, high };
    };
    const { x, y } = this.#sheet.axes(axis(space.xLabel, "x"), axis(space.yLabel, "y"), !space.period);
    const r = Math.min(this.chart.clientWidth, this.chart.clientHeight) / 90;
    const colour = (i: number) => `#${(shades[i] ?? 0).toString(16).padStart(6, "0")}`;
    this.scales = { x, y };
    this.#sheet.root.ariaLabel = t("{0}. The table has the numbers.", space.title);
    this.#sheet.root.append(
      ...points.map((point, i) =>
        svg("circle", { class: "state", cx: x(point.x), cy: y(point.y), r, fill: colour(i) }),
      ),
      ...(space.discs ?? []).map((disc) =>
        svg("circle", { class: "obstacle", cx: x(disc.x), cy: y(disc.y), r: x(disc.radius) - x(0) }),
      ),
      this.#episode,
    );
    this.turnTo(this.#step);
  }

  turnTo(step: number): void {
    this.#step = step;
    const space = this.#shown?.space;
    const here = space?.path?.[step];
    this.#episode.replaceChildren();
    if (!space || !here || !this.scales) return;
    const { x, y } = this.scales;
    const line = (name: string, places: ViewPosition[]) => {
      const wraps = (i: number) =>
        space.period && Math.abs((places[i]?.x ?? 0) - (places[i - 1]?.x ?? 0)) > space.period / 2;
      const d = places.map((place, i) => `${i === 0 || wraps(i) ? "M" : "L"}${x(place.x)} ${y(place.y)}`);
      return svg("path", { class: name, d: d.join("") });
    };
    this.#episode.append(
      line("path", space.path?.slice(0, step + 1) ?? []),
      line("plan", space.plans?.[step] ?? []),
      svg("circle", { class: "goal", cx: x(space.goal.x), cy: y(space.goal.y), r: 9 }),
      svg("circle", { class: "agent", cx: x(here.x), cy: y(here.y), r: 5.5 }),
    );
  }
}

/** The true space beside the latent one. If it has an episode it plays it, and a click sets the next goal. */
export default class SteeringElement extends HTMLElement {
  readonly #host: Host;
  readonly #truth = new Pane();
  readonly #latent = new Pane();
  readonly #camera = el("canvas");
  readonly #slider = el("input");
  readonly #outcome = el("p", "outcome");
  readonly #player = el("div", "player");
  #view: ViewSteering | undefined;
  #timer: number | undefined;
  query: ViewQuery = {};

  constructor(host: Host) {
    super();
    this.#host = host;
    const again = button(t("Play again"), "", () => this.#play());
    [this.#slider.type, this.#slider.ariaLabel] = ["range", t("Step of the episode")];
    this.#slider.addEventListener("input", () => {
      clearInterval(this.#timer);
      this.#turnTo(this.#slider.valueAsNumber);
    });
    [this.#camera.role, this.#camera.ariaLabel] = ["img", t("Camera")];
    this.#player.append(el("h3", "", t("Camera")), this.#camera, this.#slider, again, this.#outcome);

    const chart = this.#truth.chart;
    chart.addEventListener("pointerup", ({ clientX, clientY, button }) => {
      const { left, top } = chart.getBoundingClientRect();
      if (button === 0) this.#aim(clientX - left, clientY - top);
    });
    chart.addEventListener("keydown", (event) => {
      const [arrow, scales, goal] = [arrows[event.key], this.#truth.scales, this.#view?.truth.goal];
      if (!arrow || !scales || !goal) return;
      event.preventDefault();
      this.#aim(scales.x(goal.x) + stride * arrow[0], scales.y(goal.y) + stride * arrow[1]);
    });
  }

  connectedCallback(): void {
    this.replaceChildren(this.#truth.root, this.#latent.root, this.#player);
  }

  disconnectedCallback(): void {
    clearInterval(this.#timer);
  }

  draw(view: ViewSteering): string | undefined {
    if (view.absent) return view.absent;
    const steps = view.truth.path?.length ?? 0;
    const fresh = JSON.stringify(view.truth.path) !== JSON.stringify(this.#view?.truth.path);
    [this.#view, this.#player.hidden, this.#slider.max] = [view, steps === 0, String(steps - 1)];
    if (steps > 0 && this.#host.path) this.#truth.chart.tabIndex = 0;
    this.#outcome.textContent = view.outcome ?? "";
    this.#truth.show(view.truth, view.shades ?? []);
    this.#latent.show(view.latent, view.shades ?? []);
    if (fresh && steps > 0) this.#play();
  }

  /** Starts an episode from where the agent stands, to the goal at a pixel of the true space. */
  #aim(left: number, top: number): void {
    const [scales, here] = [this.#truth.scales, this.#view?.truth.path?.[this.#slider.valueAsNumber]];
    if (!scales || !here || !this.#host.path) return;
    const goal = [scales.x.invert(left), scales.y.invert(top)].map((value) => Number(value.toFixed(2)));
    this.query = { start: [here.x, here.y], goal };
    this.#host.requery();
  }

  #play(): void {
    const last = Number(this.#slider.max);
    clearInterval(this.#timer);
    this.#turnTo(matchMedia("(prefers-reduced-motion: reduce)").matches ? last : 0);
    this.#timer = setInterval(() => {
      if (this.#slider.valueAsNumber < last) this.#turnTo(this.#slider.valueAsNumber + 1);
      else clearInterval(this.#timer);
    }, tick);
  }

  #turnTo(step: number): void {
    if (!this.#view) return;
    const { height, width, frames } = this.#view.camera;
    const levels = new Array<number>(height * width).fill(0);
    for (const lit of frames?.[step] ?? []) levels[lit >> 8] = (lit & 255) / 255;
    paint(this.#camera, { title: "", height, width, channels: 1, groups: [] }, levels);
    this.#slider.valueAsNumber = step;
    this.#truth.turnTo(step);
    this.#latent.turnTo(step);
  }
}

customElements.define("bdl-steering", SteeringElement);
