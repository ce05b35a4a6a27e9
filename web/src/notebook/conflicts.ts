import type { NotebookCell, WorkspaceConflict } from "../api.gen";
import { button, el } from "../dom";
import { t } from "../i18n";
import { newID, type Store } from "./store";

function describe({ id: _id, kind: _kind, source, ...settings }: NotebookCell): string {
  return [source ?? [], Object.entries(settings).map(([key, value]) => `${key}: ${value}`)].flat().join("\n");
}

/** Shows the version that a save from another tab replaced, and lets the user pick. */
export function conflictCallout({ id, other }: WorkspaceConflict, store: Store): HTMLElement {
  const option = (label: string, name: string, cells?: (at: number) => NotebookCell[]) => {
    const choose = () => {
      if (cells) store.edit({ cells: cells(store.indexOf(other.id)) });
      store.settle(id);
    };
    return Object.assign(button(label, "", choose), { name });
  };
  const placed = store.indexOf(other.id) >= 0;
  const callout = el(
    "div",
    "callout",
    el("p", "", t("This was changed in two places at once. The other version is:")),
    Object.assign(el("pre", "", describe(other)), { tabIndex: 0 }),
    option(t("Discard the other version"), "discard"),
    placed ? option(t("Use it instead"), "use", (at) => store.cells.with(at, other)) : "",
    option(t("Keep both"), "both", (at) => store.cells.toSpliced(at + 1, 0, { ...other, id: newID() })),
  );
  callout.role = "alert";
  return callout;
}
