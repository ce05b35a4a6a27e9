import type { ViewEntity } from "../api.gen";
import { composing, el, onTyped } from "../dom";
import { json, oneAtATime } from "../http";
import { t } from "../i18n";
import { attempt } from "../notice";

let pickers = 0;

/** A search field that chooses a user or an item from those that the server offers. */
export class Picker {
  readonly root = el("span", "picker");
  readonly field = el("input");
  readonly #source: () => string;
  readonly #list = el("datalist");
  #offered: ViewEntity[] = [];

  /** Source gives the address that answers searches. OnPick gets an empty id when the field is cleared. */
  constructor(label: string, source: () => string, onPick: (picked: ViewEntity) => void) {
    this.#source = source;
    this.#list.id = `offered-${pickers++}`;
    Object.assign(this.field, { type: "search", placeholder: label, ariaLabel: label, autocomplete: "off" });
    this.field.setAttribute("list", this.#list.id);
    this.root.append(this.field, this.#list);

    const search = () => attempt(t("The search failed"), this.#search);
    this.field.addEventListener("focus", search);
    onTyped(this.root, async ({ value }) => {
      await search();
      const [best] = this.#offered;
      if (value !== this.field.value) return;
      if (value === "") onPick({ id: "", title: "" });
      else if (best?.id === value) onPick(best);
    });
    this.field.addEventListener("keydown", async (event) => {
      if (event.key !== "Enter" || composing(event)) return;
      await search();
      onPick(this.#offered[0] ?? { id: this.field.value, title: "" });
    });
  }

  readonly #search = oneAtATime(async () => {
    this.#offered = await json<ViewEntity[]>(
      "GET",
      `${this.#source()}?${new URLSearchParams({ q: this.field.value })}`,
    );
    this.#list.replaceChildren(...this.#offered.map(({ id, title }) => new Option(title, id)));
  });
}
