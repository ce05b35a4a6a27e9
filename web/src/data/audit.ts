import { address, go } from "../address";
import type { AskAudit, Audited, DataChange, NewData, Run, Start } from "../api.gen";
import { composing, find, morph, onClick, onTyped } from "../dom";
import { faultText } from "../format";
import { json, oneAtATime, Refused, request } from "../http";
import { t } from "../i18n";
import { attempt, dismissNotice } from "../notice";
import { dataPath } from "./parts";

/** Each change reads the data again, so typing is given this long to go on. */
const typingMilliseconds = 300;

/** The page of one data set: its settings, which redraw the audit and are saved, its name, and Train. */
export class AuditForm {
  readonly #form = find("#audit", HTMLFormElement);
  readonly #stored = "stored" in this.#form.dataset;
  #name = this.#form.dataset.name ?? "";
  #shown = JSON.stringify(this.#asked);
  #edited: HTMLElement | undefined;
  #timer = 0;

  constructor() {
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    onTyped(this.#form, (field) => {
      if (field.id === "data-name") return;
      this.#edited = field;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(this.#refresh, field instanceof HTMLSelectElement ? 0 : typingMilliseconds);
    });
    const name = this.#form.querySelector<HTMLInputElement>("#data-name");
    name?.addEventListener("change", () => this.#rename(name));
    name?.addEventListener("keydown", (event) => event.key === "Enter" && !composing(event) && name.blur());
    onClick(this.#form, "[data-train]", (button) => this.#train(button));
    onClick(this.#form, "#change-files", () => this.#changeFiles());
  }

  #value(id: string): string {
    return this.#form.querySelector<HTMLInputElement | HTMLSelectElement>(`#${id}`)?.value ?? "";
  }

  /** Settings at their defaults are left out, so that models stay as they were written. */
  get #asked(): AskAudit & { seed: number } {
    const settings: Record<string, string> = {};
    for (const { name, value, dataset } of this.#form.querySelectorAll<HTMLInputElement>("[data-default]")) {
      if (value.trim() && value.trim() !== dataset.default) settings[name] = value.trim();
    }
    const split = this.#value("split");
    if (split && split !== "auto")
      settings["training.split"] = split === "given" ? `given:${this.#value("given")}` : split;
    return { settings, seed: Math.trunc(Number(this.#value("split-seed") || 1)), text: this.#value("own-text") };
  }

  /** A refused setting is explained in its own card, and is not saved. */
  readonly #refresh = oneAtATime(async () => {
    const asked = this.#asked;
    const text = JSON.stringify(asked);
    if (text === this.#shown) return;
    this.#form.ariaBusy = "true";
    try {
      const html = await (await request("POST", `/fragments${dataPath(this.#name)}`, asked)).text();
      if (text !== JSON.stringify(this.#asked)) return;
      if (this.#stored)
        await request("PATCH", `/api${dataPath(this.#name)}`, { settings: asked.settings } satisfies DataChange);
      if (text !== JSON.stringify(this.#asked)) return;
      morph(this.#form, html);
      this.#shown = text;
      dismissNotice();
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.#shown = "";
      this.#edited?.setAttribute("aria-invalid", "true");
      this.#edited?.closest("section")?.querySelector(".fault")?.replaceChildren(faultText(error.refusal));
    } finally {
      this.#form.ariaBusy = null;
    }
  });

  #rename(field: HTMLInputElement): Promise<void> {
    return attempt(t("The data set was not renamed"), async () => {
      const wanted = field.value.trim();
      field.value = this.#name;
      const { name } = await json<{ name: string }>("PATCH", `/api${dataPath(this.#name)}`, {
        name: wanted,
      } satisfies DataChange);
      document.title = document.title.replace(this.#name, () => name);
      [this.#name, field.value, this.#shown] = [name, name, ""];
      history.replaceState(null, "", address(dataPath(name)));
      await this.#refresh();
    });
  }

  async #train(button: HTMLElement | SVGElement): Promise<void> {
    if (button.ariaBusy) return;
    const preset = button.dataset.train;
    button.ariaBusy = "true";
    await attempt(t("The run did not start"), async () => {
      await this.#refresh();
      const asked = this.#asked;
      const { presets } = await json<Audited>("POST", `/api${dataPath(this.#name)}/audit`, asked);
      const graph = presets?.find(({ name }) => name === preset);
      if (!graph) return;
      const run = await json<Run>("POST", "/api/runs", { graph, data: this.#name, seed: asked.seed } satisfies Start);
      go(`/?run=${encodeURIComponent(run.name)}`);
    });
    button.ariaBusy = null;
  }

  #changeFiles(): Promise<void> {
    return attempt(t("The files could not be shown"), async () => {
      const { name, files, settings } = await json<NewData>("GET", `/api${dataPath(this.#name)}`);
      const { openImport } = await import("./dialog");
      // Other files may need another split.
      const { "training.split": _, ...kept } = settings ?? {};
      openImport().reuse({ name, files, settings: kept });
    });
  }
}
