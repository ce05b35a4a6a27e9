import { el } from "../dom";

export function dataPath(name: string): string {
  return `/data/${encodeURIComponent(name)}`;
}

/** Builds a modal dialog that is named by its heading, and leaves the page when it closes. */
export function showDialog(id: string, heading: string, ...content: Node[]): HTMLDialogElement {
  const dialog = Object.assign(el("dialog", "data-dialog", el("h2", "", heading), ...content), {
    id,
    ariaLabel: heading,
  });
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
