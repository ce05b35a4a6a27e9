import type { ViewEntity, ViewMap, ViewQuery } from "../api.gen";
import { el, find, onClick, stamp } from "../dom";
import { json } from "../http";
import { t } from "../i18n";
import { attempt } from "../notice";
import type { Host } from "./kinds";
import type { Row } from "./link";
import { Picker } from "./picker";

/** A picture of one user's recommendations. The server picks a typical user until another is chosen. */
export class ForUser extends HTMLElement {
  readonly controls = el("div", "query");
  query: ViewQuery = {};
  readonly #name = el("b");

  constructor(host: Host) {
    super();
    const picker = new Picker(
      t("Find another user"),
      () => `${host.path}/users`,
      ({ id }) => {
        this.query = { user: id };
        if (host.link.row?.plate === "users") host.link.select(undefined);
        this.nameUser({ id, title: "" });
        host.requery();
      },
    );
    this.controls.append(el("span", "who", t("For"), " ", this.#name), picker.root);
  }

  protected nameUser({ id, title }: ViewEntity): void {
    if (id) this.#name.textContent = title ? `${title} (${id})` : t("user {0}", id);
  }
}

const typingPause = 200;

/** Chooses the focus of a map: one of its rows, or a new text with the users who like it. */
export class FocusChooser {
  readonly root = el("div", "focus", stamp("focus"));
  readonly #text = find("textarea", HTMLTextAreaElement, this.root);
  readonly #fault = find(".fault", HTMLElement, this.root);
  readonly #rows: Picker;
  readonly #users: Picker;
  readonly #host: Host;
  #shown: Row | undefined;
  #fans: ViewEntity[] = [];
  #neighbours: string[] = [];
  #typing: number | undefined;

  constructor(host: Host) {
    this.#host = host;
    const rows = () => `${host.path}/views/${encodeURIComponent(host.name)}/rows`;
    this.#rows = new Picker(t("Find by title or id"), rows, ({ id }) => this.#pick(id));
    this.#users = new Picker(
      t("Add a user by name"),
      () => `${host.path}/users`,
      (user) => this.#addFan(user),
    );
    find(".find-row", HTMLElement, this.root).append(this.#rows.root);
    find(".find-fan", HTMLElement, this.root).append(this.#users.root);
    this.#text.addEventListener("input", () => {
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.#changed(), typingPause);
    });
    onClick(this.root, "[data-action=add-fan]", () => attempt(t("No user was added"), () => this.#addLikelyFan()));
    onClick(this.root, "[data-fan]", ({ dataset }) => {
      this.#fans = this.#fans.filter(({ id }) => id !== dataset.fan);
      this.#changed();
    });
  }

  get query(): ViewQuery {
    const text = this.#text.value.trim();
    return text && !this.#tooLong ? { text, likedBy: this.#fans.map(({ id }) => id) } : {};
  }

  get #tooLong(): boolean {
    return this.#text.value.length > Number(this.#text.dataset.longest);
  }

  show(map: ViewMap): void {
    this.#neighbours = (map.neighbours ?? []).map(({ id }) => id);
    const { row } = this.#host.link;
    if (row && row !== this.#shown) this.#dropText();
    this.#shown = row;
  }

  #pick(item: string): void {
    if (item) this.#host.select(item);
    else this.#host.link.select(undefined);
    this.#dropText();
  }

  #dropText(): void {
    [this.#text.value, this.#fans] = ["", []];
    this.#changed();
  }

  #isFan(user: ViewEntity): boolean {
    return this.#fans.some(({ id }) => id === user.id);
  }

  #addFan(user: ViewEntity): void {
    if (!user.id || this.#isFan(user)) return;
    this.#fans.push(user);
    this.#users.field.value = "";
    this.#changed();
  }

  async #addLikelyFan(): Promise<void> {
    const query = new URLSearchParams([
      ...this.#neighbours.map((id) => ["likes", id]),
      ...this.#fans.map(({ id }) => ["not", id]),
    ]);
    const [fan] = await json<ViewEntity[]>("GET", `${this.#host.path}/users?${query}`);
    if (fan) this.#addFan(fan);
  }

  #changed(): void {
    this.#fault.hidden = !this.#tooLong;
    this.#text.ariaInvalid = String(this.#tooLong);
    find("fieldset", HTMLFieldSetElement, this.root).disabled = !this.query.text;
    const chips = this.#fans.map(({ id, title }) => {
      const chip = el("button", "chip", `${id} ×`);
      [chip.dataset.fan, chip.title] = [id, t("Remove {0}", title || id)];
      return chip;
    });
    find(".fans", HTMLElement, this.root).replaceChildren(...chips);
    this.#host.requery();
  }
}
