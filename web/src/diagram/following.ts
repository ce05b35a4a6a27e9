import type { EngineGraph } from "../api.gen";
import type { Editor } from "../editor";
import { oneAtATime } from "../http";
import { t } from "../i18n";

/** Leaves out what cannot change a diagram, such as where the blocks lie. */
function meaning({ blocks, wires, training }: EngineGraph): unknown {
  return [blocks?.map(({ at: _, ...block }) => block), wires, training];
}

/** An element that shows something derived from an editor's graph. It asks the server only while it is in sight. */
export abstract class Following extends HTMLElement {
  #editor: Editor | undefined;
  #shown = "";
  #listening = new AbortController();

  /** Fetches and shows the graph. */
  protected abstract show(graph: EngineGraph): Promise<void>;

  /** Returns the reader's choices, a change of which also needs a new showing. */
  protected choices(): unknown {
    return null;
  }

  /** Starts to follow an editor. The signal ends when the element leaves the page. */
  protected follow(editor: Editor): AbortSignal {
    this.#listening.abort();
    [this.#editor, this.#listening] = [editor, new AbortController()];
    const { signal } = this.#listening;
    const sight = new ResizeObserver(this.refresh);
    sight.observe(this);
    signal.addEventListener("abort", () => sight.disconnect());
    signal.addEventListener("abort", editor.subscribe(this.refresh));
    return signal;
  }

  disconnectedCallback(): void {
    this.#listening.abort();
  }

  protected readonly refresh = (): void =>
    void this.#editor?.attempt(t("The diagram could not be drawn"), this.#update);

  readonly #update = oneAtATime(async () => {
    const graph = this.#editor?.graph;
    const wanted = JSON.stringify([graph && meaning(graph), this.choices()]);
    if (!graph || wanted === this.#shown || this.getClientRects().length === 0) return;
    await this.show(graph);
    this.#shown = wanted;
  });
}
