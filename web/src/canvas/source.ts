import type { EngineGraph, Mark, Document as ModelDocument, Source } from "../api.gen";
import { type Code, openCode } from "../code";
import { button, el, find } from "../dom";
import type { Editor } from "../editor";
import { faultText } from "../format";
import { json, oneAtATime } from "../http";
import { t } from "../i18n";

/** A pause in typing, in milliseconds, after which a new step of undo begins. */
const pause = 1000;

/** The keeper of a model's title, where that is not the editor. */
export type Titled = { readonly graph: EngineGraph; rename(title: string): void };

/**
 * The graph as YAML. What is typed goes into the graph's draft at once, so it is saved and can be undone,
 * and becomes the graph as soon as it can be read.
 */
export class SourcePane {
  readonly #code: Promise<Code>;
  /** The graph that the text stands for, and the title in the text. */
  #shown: EngineGraph | undefined;
  #title: string | undefined;
  #burst = 0;
  #lastKey = 0;

  constructor(
    readonly pane: HTMLElement,
    readonly editor: Editor,
    leave: () => void,
    readonly titled?: Titled,
  ) {
    this.#code = openCode(pane, {
      language: "yaml",
      text: "",
      label: t("The model as YAML"),
      lineNumbers: true,
      ownHistory: true,
      keys: {
        "Mod-z": () => editor.undo(),
        "Mod-Shift-z": () => editor.redo(),
        "Mod-y": () => editor.redo(),
        Escape: leave,
      },
      onChange: (draft) => this.#typed(draft),
    });
    editor.subscribe(() => {
      if (!pane.hidden || editor.graph.draft !== undefined)
        void editor.attempt(t("The YAML did not load"), this.refresh);
    });
  }

  #typed(draft: string): void {
    if (performance.now() - this.#lastKey > pause) this.#burst++;
    this.#lastKey = performance.now();
    this.editor.edit({ ...this.editor.graph, draft }, `yaml ${this.#burst}`);
  }

  readonly refresh = oneAtATime(async () => {
    const asked = this.editor.graph;
    if (asked === this.#shown) return;
    const body: ModelDocument = { graph: this.titled?.graph ?? asked };
    const [{ text, graph, marks }, code] = await Promise.all([
      json<Source>("POST", "/api/edit/source", body),
      this.#code,
    ]);
    if (asked !== this.editor.graph) return;
    code.setText(text);
    this.#mark(code, marks ?? []);
    this.#shown = asked;
    if (!graph) return;
    if (asked.draft !== undefined) {
      this.#shown = graph;
      this.editor.amend(graph);
      if (graph.title !== this.#title) this.titled?.rename(graph.title ?? "");
    }
    this.#title = graph.title;
  });

  #mark(code: Code, marks: Mark[]): void {
    code.setProblems(
      marks.filter(({ line }) => line > 0).map((mark) => ({ line: mark.line, message: faultText(mark) })),
    );
    const item = (mark: Mark) => {
      const jump = button(t("Line {0}", mark.line), "link", () => code.focus(mark.line));
      return el("li", "", mark.line > 0 ? jump : "", " ", faultText(mark));
    };
    find(".marks", HTMLElement, this.pane).replaceChildren(...marks.map(item));
  }

  async focus(): Promise<void> {
    (await this.#code).focus();
  }

  async close(): Promise<void> {
    (await this.#code).destroy();
  }
}
