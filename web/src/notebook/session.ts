import { watching } from "../address";
import type { CellChoices, CellState, CodeAt, Completions, NotebookNews, ScriptCompletion } from "../api.gen";
import type { CodeOptions } from "../code";
import { json, request } from "../http";
import { t } from "../i18n";
import { attempt, showRefusal } from "../notice";
import { Observable } from "../observable";
import { Socket } from "../socket";
import type { Store } from "./store";

/** The choices are fetched again when the notebook has been still for this many milliseconds. */
const choicesDelay = 200;

/** What the server knows of a notebook beside its text: the cells' states, its rendered prose and its names. */
export class Session extends Observable {
  readonly states = new Map<string, CellState>();
  /** HTML by its Markdown. */
  prose = new Map<string, string>();
  choices: CellChoices | undefined;

  readonly #store: Store;
  #timer: number | undefined;

  constructor(store: Store, first: NotebookNews) {
    super();
    this.#store = store;
    this.#receive(first);
    new Socket<NotebookNews>(`${store.path}/socket`, {
      opened: () => void store.save(),
      receive: (news) => this.#receive(news),
    });
  }

  get busy(): boolean {
    return this.#store.cells.some(({ id }) => ["queued", "running"].includes(this.states.get(id)?.status ?? ""));
  }

  /** Runs the cells, or all of them if none is named. */
  run(...cells: string[]): Promise<void> {
    return attempt(t("The cell did not run"), async () => {
      await this.#store.flush();
      await request("POST", `${this.#store.path}/run`, { cells });
    });
  }

  interrupt(): Promise<void> {
    return attempt(t("The notebook did not respond"), () => request("POST", `${this.#store.path}/interrupt`));
  }

  readonly assistance: Pick<CodeOptions, "complete" | "hover"> = {
    complete: async (text, cursor) => {
      if (!/[\w."']/.test(text.charAt(cursor - 1))) return undefined;
      const found = await this.#ask<Completions>("complete", text, cursor);
      const options = found?.options?.map(({ label, signature, help }) => ({
        label,
        detail: signature?.replace(label, ""),
        info: help,
      }));
      return found && options ? { from: cursor - found.word.length, options } : undefined;
    },
    hover: async (text, offset) => {
      const found = await this.#ask<ScriptCompletion | null>("help", text, offset);
      return [found?.signature, found?.help].filter(Boolean).join("\n");
    },
  };

  /** Hints are not worth a notice when the server is away. */
  #ask<T>(what: string, text: string, offset: number): Promise<T | undefined> {
    const at: CodeAt = { before: text.slice(0, offset), after: text.slice(offset) };
    return json<T>("POST", `${this.#store.path}/${what}`, at).catch(() => undefined);
  }

  #receive({ notebook, prose, cells, refusal }: NotebookNews): void {
    if (refusal) {
      showRefusal(t("This notebook cannot be opened"), refusal);
      return;
    }
    for (const state of cells ?? []) {
      this.states.set(state.id, { ...state, outputs: state.outputs ?? this.states.get(state.id)?.outputs ?? [] });
    }
    if (notebook) {
      const inUse = new Set(notebook.document.cells?.flatMap((cell) => Object.values(cell).flat()));
      this.prose = new Map([...this.prose, ...Object.entries(prose ?? {})].filter(([text]) => inUse.has(text)));
      this.#store.receive(notebook);
    }
    this.changed();
    if (watching) return; // the choices are for editing
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fetchChoices(), this.choices ? choicesDelay : 0);
  }

  async #fetchChoices(): Promise<void> {
    this.choices = await json<CellChoices>("GET", `${this.#store.path}/choices`).catch(() => this.choices);
    this.changed();
  }
}
