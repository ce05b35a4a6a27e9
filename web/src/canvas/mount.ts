import type { Check, EngineGraph, Mount } from "../api.gen";
import { el, find } from "../dom";
import { Editor } from "../editor";
import { faultText, sentence } from "../format";
import { json } from "../http";
import { assemble } from "./assemble";
import type { Progress } from "./variance";

export type MountOptions = {
  /** Hears the user's edits, but not those of setGraph. */
  onChange?(graph: EngineGraph): void;
  /** A run for the hinges' halos to follow. */
  monitor?: Progress;
};

export type Mounted = { editor: Editor; setGraph(graph: EngineGraph): void; destroy(): void };

const idle: Progress = { subscribe: () => () => {}, run: null, last: undefined, live: false, staleFor: () => false };

/** Appends a whole editor to the host. A page may hold any number, and needs nothing of the workbench. */
export async function mountEditor(host: HTMLElement, graph: EngineGraph, options: MountOptions = {}): Promise<Mounted> {
  const { html, blocks, checked } = await json<Mount>("POST", "/api/edit/mount", { graph } satisfies Check);
  const root = find(".editor", HTMLElement, Object.assign(el("div"), { innerHTML: html }));
  const note = find(".refusal", HTMLElement, root);
  host.append(root);
  const editor = new Editor(
    { blocks, checked, document: { graph } },
    {
      show: (heading, refusal) => {
        note.replaceChildren(el("strong", "", sentence(heading)), ` ${faultText(refusal)}`);
        note.hidden = false;
      },
      dismiss: () => (note.hidden = true),
    },
  );
  note.addEventListener("click", editor.notices.dismiss);
  const { canvas, close } = assemble(root, editor, options.monitor ?? idle);

  let reported = graph;
  const unsubscribe = editor.subscribe(() => {
    if (editor.graph === reported) return;
    reported = editor.graph;
    options.onChange?.(reported);
  });
  return {
    editor,
    setGraph(next) {
      reported = next;
      editor.amend(next);
      canvas.fit();
    },
    destroy() {
      unsubscribe();
      close();
      root.remove();
    },
  };
}
