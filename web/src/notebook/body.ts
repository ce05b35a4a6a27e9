import type { CellState, NotebookCell } from "../api.gen";
import { typeset } from "../maths/typeset";
import type { Session } from "./session";
import type { Store } from "./store";

/** What a cell's body may ask of the notebook. */
export type Context = {
  readonly store: Store;
  readonly session: Session;
  change(change: Partial<NotebookCell>, typed?: boolean): void;
  /** Gives the cell its look for editing, and leaves the focus where it is. */
  edit(): void;
  /** Moves the cursor to the cell above (-1) or below (1). */
  leave(step: number): void;
};

/** The part of a cell that depends on its kind. */
export type Body = {
  /** Called after any change in the notebook, and so must be cheap when nothing of its own has changed. */
  show(cell: NotebookCell, editing: boolean, state: CellState | undefined): void;
  /** Without it, the first field takes the focus. */
  focus?(line?: number): void;
  /** The offset of the cursor in the source, for a cell that can be split. */
  readonly cursor?: number;
  destroy?(): void;
};

export type BodyMaker = (host: HTMLElement, context: Context) => Body;

const shown = new WeakMap<HTMLElement, string>();

/** Shows Markdown once the server has rendered and sanitised it. Until then the element keeps what it has. */
export function showProse(element: HTMLElement, markdown: string | undefined, session: Session): void {
  const html = markdown ? session.prose.get(markdown) : "";
  if (html === undefined || html === shown.get(element)) return;
  shown.set(element, html);
  element.innerHTML = html;
  void typeset(element);
}

/** Returns a function that does work only when its key differs from the last one. */
export function whenChanged(): (key: unknown, work: () => void) => void {
  let last: string | undefined;
  return (key, work) => {
    const text = JSON.stringify([key]);
    if (text === last) return;
    last = text;
    work();
  };
}
