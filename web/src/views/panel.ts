import { address } from "../address";
import type { Frame, Message, ViewKind, ViewQuery, Watched } from "../api.gen";
import { composing, el, find, morph, onClick, stamp } from "../dom";
import { sentence } from "../format";
import { t } from "../i18n";
import { onThemeChange } from "../settings";
import { feed, pathOf, type Subject } from "./feed";
import { type Host, loadPicture, type Picture } from "./kinds";
import { Link, linkOf } from "./link";
import { redrawRoving, rove } from "./roving";
import { drawInTurn } from "./turns";

/** What each kind of view says before there is a run. */
const promises: Partial<Record<ViewKind, () => string>> = {
  curve: () => t("Gains a point with every epoch of training."),
  fit: () => t("Shows the prediction once training starts. You can then add points by clicking."),
  graph: () => t("Shows the graph with its likeliest new links once training starts."),
  map: () => t("Shows where content puts each row, and where the task moves it, once training starts."),
  matrix: () => t("Appears as a heatmap once training starts."),
  ranking: () => t("Lists any user's best items, beside the most popular ones, once training starts."),
  topics: () => t("Lists each topic's words once training starts."),
  tree: () => t("Shows which topics go together once training starts."),
};

let keys = 0;

type Announced = { name: string; title: string; kind?: ViewKind };

/** One view with its title, caption, table and downloads. It follows its subject while it is in the page. */
export class PanelElement extends HTMLElement implements Host {
  readonly name: string;
  /** Changes each frame from the server before it is drawn. */
  amend = (frame: Frame) => frame;
  link = new Link();

  readonly #given: ViewQuery;
  #picture: Picture<unknown> | undefined;
  #kind: ViewKind | undefined;
  #subject: Subject | undefined;
  /** The plate that the view's rows are on, if they are items or users. */
  #plate: string | undefined;
  #key = "";
  #unfollow = () => {};
  #asTable = false;
  #latest: Frame | undefined;
  #due = false;

  constructor({ name, title, kind }: Announced, query: ViewQuery = {}) {
    super();
    [this.name, this.#given] = [name, query];
    this.append(stamp("panel"));
    [this.dataset.view, this.role] = [name, "group"];
    this.entitle(kind ? t(title) : title);
    if (kind) void this.#prepare(kind);
    this.turnTo(undefined);

    onClick(this, "[data-action=table]", (button) => {
      this.#asTable = !this.#asTable;
      button.ariaPressed = String(this.#asTable);
      this.requery();
    });
    onClick(this, "[data-action=enlarge]", () => this.enlarge(!this.classList.contains("enlarged")));
    // A click would be lost if a new frame replaced the row while the button was down.
    this.addEventListener("pointerup", (event) => event.button === 0 && this.#selectAt(event));
    this.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") this.#selectAt(event);
      rove(event);
      if (event.key === "Escape" && !composing(event)) this.enlarge(false);
    });
    this.#part(".menu").addEventListener("toggle", () => this.#offerDownloads());
  }

  connectedCallback(): void {
    this.#follow();
    this.redraw();
  }

  disconnectedCallback(): void {
    this.#unfollow();
  }

  get path(): string | undefined {
    return this.#subject && pathOf(this.#subject);
  }

  get watched(): Watched {
    const { row, topic, epoch, revision } = this.link;
    const linked: ViewQuery = this.#picture?.timeless || epoch === undefined ? {} : { epoch };
    if (row && row.plate === this.#plate) linked.item = row.id;
    else if (row?.plate === "users" && this.#kind === "ranking") linked.user = row.id;
    if (topic && (this.#kind === "explorer" || this.#kind === "bands")) linked.topic = topic;
    return {
      name: this.name,
      key: `${this.#key}.${revision}`,
      query: { ...this.#given, ...this.#picture?.query, ...linked },
      table: this.#asTable,
    };
  }

  requery(): void {
    this.#offerDownloads();
    feed.renew();
  }

  select(id: string): void {
    if (this.#plate) this.link.select({ plate: this.#plate, id });
  }

  redraw(): void {
    if (this.#latest) this.show(this.#latest);
  }

  #selectAt(event: Event): void {
    const chosen = event.target instanceof Element && event.target.closest<HTMLElement>("[data-row], [data-topic]");
    if (!chosen) return;
    event.preventDefault();
    const { row, topic } = chosen.dataset;
    if (row !== undefined) this.select(row);
    if (topic === undefined) return;
    this.link.selectTopic(topic);
    this.dispatchEvent(new Event("pick-topic", { bubbles: true }));
  }

  entitle(title: string): void {
    this.#part("h2").textContent = this.ariaLabel = title;
  }

  /** Points the panel at a subject, or at none. Nothing of another subject stays on show. */
  turnTo(subject: Subject | undefined): void {
    if (subject && pathOf(subject) === this.path) return;
    [this.#subject, this.#latest] = [subject, undefined];
    this.link = subject ? linkOf(pathOf(subject)) : new Link();
    delete this.dataset.run;
    delete this.dataset.epoch;
    if (this.#picture?.controls) this.#picture.controls.hidden = !subject;
    for (const tool of this.querySelectorAll<HTMLElement>("header > :not(h2)")) tool.hidden = !subject;
    if (!subject) this.enlarge(false);
    const promise = (this.#kind && promises[this.#kind]?.()) ?? t("Appears once training starts.");
    const stays = subject && this.#picture?.lasting && !this.#part(".picture").hidden;
    if (!stays) this.#part(".note").textContent = "";
    if (!stays) this.#present(".empty", subject ? t("Waiting for the starting point…") : promise);
    this.#follow();
  }

  receive({ frame, refusal }: Message): void {
    if (frame && frame.key === this.watched.key) this.show(this.amend(frame));
    if (refusal) this.show({ name: this.name, title: "", epoch: 0, empty: `${refusal.what}; ${refusal.fix}` });
  }

  /** Draws a frame when its turn comes, unless a newer one comes first. */
  show(frame: Frame): void {
    if (!this.#due) drawInTurn(() => this.#draw());
    [this.#latest, this.#due] = [frame, true];
  }

  enlarge(enlarged: boolean): void {
    this.classList.toggle("enlarged", enlarged);
    this.#part("[data-action=enlarge]").ariaPressed = String(enlarged);
    this.#draw();
  }

  #follow(): void {
    this.#unfollow();
    if (!this.#subject || !this.isConnected) return;
    this.#key = String(++keys);
    const following = new AbortController();
    onThemeChange(() => this.redraw(), following.signal);
    const stops = [
      () => following.abort(),
      feed.follow(this.#subject, this),
      this.link.subscribe(() => {
        this.requery();
        this.redraw();
      }),
    ];
    this.#unfollow = () => {
      for (const stop of stops) stop();
    };
  }

  async #prepare(kind: ViewKind): Promise<void> {
    this.#picture?.controls?.remove();
    [this.#kind, this.dataset.kind, this.#picture] = [kind, kind, undefined];
    const picture = await loadPicture(kind, this);
    if (kind !== this.#kind) return;
    this.#picture = picture;
    this.#part(".picture").replaceChildren(picture);
    // These scroll, and may hold nothing else that the keyboard can reach.
    if (kind === "sheet" || kind === "prose") this.#part(".picture").tabIndex = 0;
    else this.#part(".picture").removeAttribute("tabindex");
    if (picture.controls) {
      picture.controls.hidden = !this.#subject;
      this.#part(".picture").before(picture.controls);
    }
    this.requery();
    this.#draw();
  }

  #draw(): void {
    const frame = this.#latest;
    this.#due = false;
    if (!frame || !this.isConnected) return;
    if (frame.kind && frame.kind !== this.#kind) void this.#prepare(frame.kind);
    if (frame.kind) this.entitle(frame.title);
    let empty = frame.empty && sentence(frame.empty);
    if (frame.table) {
      morph(this.#part(".numbers"), frame.table);
      this.#present(".numbers");
    } else if (!empty) {
      if (!this.#picture) return; // it draws when it has loaded
      this.#present(".picture");
      empty = this.#drawPicture(this.#picture, frame);
    }
    if (empty) this.#present(".empty", empty);
    this.#part(".note").textContent = this.#part(".note").title = empty ? "" : (frame.note ?? "");
    this.#offerDownloads();
    Object.assign(this.dataset, { run: this.#subject?.run ?? this.#subject?.study ?? "", epoch: frame.epoch });
  }

  /** Draws a view, marks its selected rows, and gives the focus back to a row that had it. */
  #drawPicture(picture: Picture<unknown>, frame: Frame): string | undefined {
    const focused = picture.querySelector(":focus")?.getAttribute("data-row");
    const { plate } = frame.view as { plate?: string };
    if (plate !== this.#plate) feed.renew();
    this.#plate = plate;
    const empty = redrawRoving(picture, () => {
      const why = picture.draw(frame.view, frame);
      for (const chosen of picture.querySelectorAll(`[data-topic="${this.link.topic}"]`))
        chosen.classList.add("selected");
      return why;
    });
    const rows = (id: string) => picture.querySelectorAll<HTMLElement>(`[data-row="${CSS.escape(id)}"]`);
    const { row } = this.link;
    if (row && row.plate === plate) for (const element of rows(row.id)) element.classList.add("selected");
    if (focused && !picture.contains(document.activeElement)) rows(focused)[0]?.focus({ preventScroll: true });
    return empty;
  }

  #part(selector: string): HTMLElement {
    return find(`:scope > ${selector}, :scope > header > ${selector}`, HTMLElement, this);
  }

  #present(shown: ".picture" | ".numbers" | ".empty", reason = ""): void {
    for (const part of [".picture", ".numbers", ".empty"]) this.#part(part).hidden = part !== shown;
    this.#part(".empty").textContent = reason;
  }

  #offerDownloads(): void {
    const { window: _, ...whole } = this.watched.query;
    const query = Object.entries(whole).flatMap(([key, value]) =>
      [value ?? []].flat().map((one) => [key, String(one)]),
    );
    const path = `${this.path}/views/${encodeURIComponent(this.name)}`;
    const formats = (this.path && this.#latest?.formats) || [];
    const options = find(".options", HTMLElement, this.#part(".menu"));
    // Links that are replaced while a run streams would slip from under the pointer.
    const offered = JSON.stringify([path, query, formats]);
    if (offered === options.dataset.offered) return;
    options.dataset.offered = offered;
    const links = formats.map((format) => {
      const link = el("a", "", format === "tex" ? "LaTeX" : format.toUpperCase());
      [link.href, link.download] = [address(`${path}?${new URLSearchParams([["format", format], ...query])}`), ""];
      return link;
    });
    options.replaceChildren(...links);
  }
}

customElements.define("bdl-panel", PanelElement);
