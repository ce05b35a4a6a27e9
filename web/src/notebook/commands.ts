import { address, go } from "../address";
import type { NotebookCell, WorkspaceNotebook } from "../api.gen";
import { el, find } from "../dom";
import { json } from "../http";
import { t } from "../i18n";
import { attempt } from "../notice";
import type { CellView } from "./cell";
import type { Cells } from "./cells";
import { freeName, kindOf } from "./kinds";
import { openRevisions } from "./revisions";
import type { Slides } from "./slides";
import { newID } from "./store";

/** Something that a key, a button or a menu does. The help lists those with keys. */
export type Command = {
  label?: string;
  /** Keys that work when no field has the focus. "D D" is two in a row; Mod is Ctrl or ⌘. */
  keys?: string[];
  /** Keys that also work while typing. */
  anywhere?: string[];
  /** It is in a cell's menu, for the cells that this accepts. */
  menu?: (cell: NotebookCell) => boolean;
  run(): unknown;
};

export type Commands = Record<string, Command>;

const isText = ({ kind }: NotebookCell) => kind === "markdown" || kind === "code";
const always = () => true;

function runningCommands(cells: Cells): Commands {
  const { session } = cells;
  const run = () => {
    const view = cells.selected;
    if (!view) return;
    if (kindOf(view.cell).runs) void session.run(view.cell.id);
    if (!kindOf(view.cell).modal) return;
    view.setEditing(false);
    void cells.store.save();
    cells.select(cells.at);
  };
  const runThen = (next: (at: number) => void) => () => {
    run();
    next(cells.at + 1);
  };
  return {
    "run-and-advance": {
      label: t("Run the cell and go to the next"),
      anywhere: ["Shift+Enter"],
      run: runThen((at) => (at < cells.views.length ? cells.select(at) : cells.add("code", at))),
    },
    run: { label: t("Run the cell"), anywhere: ["Mod+Enter"], run },
    "run-and-add": {
      label: t("Run the cell and add one below"),
      anywhere: ["Alt+Enter"],
      run: runThen((at) => cells.add("code", at)),
    },
    "run-all": { label: t("Run all"), anywhere: ["Mod+Shift+Enter"], run: () => session.run() },
    interrupt: { label: t("Interrupt"), keys: ["I I"], run: () => session.interrupt() },
  };
}

function cellCommands(cells: Cells): Commands {
  const { store, history } = cells;
  const on = (act: (view: CellView, at: number) => void) => () => cells.selected && act(cells.selected, cells.at);
  let copied: NotebookCell | undefined;
  const paste = (cell: NotebookCell | undefined, at: number) => {
    if (!cell) return;
    const clashes = cell.name && store.cells.some(({ name }) => name === cell.name);
    const name = clashes ? freeName(store.cells, cell.name?.replace(/\d+$/, "") ?? "") : cell.name;
    cells.insert(at, { ...cell, id: newID(), name });
  };
  const replace = (at: number, count: number, ...insert: NotebookCell[]) => {
    history.do({ remove: store.cells.slice(at, at + count).map(({ id }) => id), insert, at });
    cells.select(at);
  };
  const convert = (kind: string) =>
    on(({ cell }, at) => isText(cell) && cell.kind !== kind && replace(at, 1, { ...cell, kind }));
  return {
    edit: { label: t("Edit the cell"), keys: ["Enter"], run: on((view) => view.enter()) },
    "toggle-editing": { run: on((view) => (view.editing ? view.setEditing(false) : view.enter())) },
    leave: {
      label: t("Stop editing"),
      keys: ["Escape"],
      run: on((view, at) => {
        view.setEditing(false);
        cells.select(at);
      }),
    },
    previous: { label: t("Select the cell above"), keys: ["ArrowUp", "K"], run: () => cells.select(cells.at - 1) },
    next: { label: t("Select the cell below"), keys: ["ArrowDown", "J"], run: () => cells.select(cells.at + 1) },
    "add-above": {
      label: t("Add a cell above"),
      keys: ["A"],
      menu: always,
      run: () => cells.add("code", Math.max(cells.at, 0), false),
    },
    "add-below": { label: t("Add a cell below"), keys: ["B"], run: () => cells.add("code", cells.at + 1, false) },
    "to-markdown": {
      label: t("Change to text"),
      keys: ["M"],
      menu: ({ kind }) => kind === "code",
      run: convert("markdown"),
    },
    "to-code": {
      label: t("Change to code"),
      keys: ["Y"],
      menu: ({ kind }) => kind === "markdown",
      run: convert("code"),
    },
    "move-up": {
      label: t("Move up"),
      keys: ["Mod+Shift+ArrowUp"],
      menu: always,
      run: on((view, at) => cells.move(view, at - 1)),
    },
    "move-down": {
      label: t("Move down"),
      keys: ["Mod+Shift+ArrowDown"],
      menu: always,
      run: on((view, at) => cells.move(view, at + 1)),
    },
    fold: {
      label: t("Fold or unfold"),
      keys: ["O"],
      menu: always,
      run: on((view, at) => {
        view.editing = false;
        store.change(view.cell.id, { folded: !view.cell.folded });
        cells.select(at);
      }),
    },
    copy: {
      label: t("Copy the cell"),
      keys: ["C"],
      run: on(({ cell }) => {
        copied = cell;
      }),
    },
    cut: {
      label: t("Cut the cell"),
      keys: ["X"],
      run: on(({ cell }, at) => {
        copied = cell;
        replace(at, 1);
      }),
    },
    paste: { label: t("Paste below"), keys: ["V"], run: () => paste(copied, cells.at + 1) },
    duplicate: { label: t("Duplicate"), menu: always, run: on(({ cell }, at) => paste(cell, at + 1)) },
    split: {
      label: t("Split at the cursor"),
      anywhere: ["Mod+Shift+-"],
      run: on(({ cell, body: { cursor } }, at) => {
        if (cursor === undefined) return;
        const [head, tail] = [cell.source?.slice(0, cursor).trimEnd(), cell.source?.slice(cursor).replace(/^\n+/, "")];
        replace(at, 1, { ...cell, source: head }, { ...cell, id: newID(), source: tail });
        cells.select(at + 1);
        cells.selected?.enter();
      }),
    },
    merge: {
      label: t("Merge with the cell below"),
      keys: ["Shift+M"],
      run: on(({ cell }, at) => {
        const below = store.cells[at + 1];
        if (isText(cell) && below?.kind === cell.kind)
          replace(at, 2, { ...cell, source: `${cell.source ?? ""}\n\n${below.source ?? ""}` });
      }),
    },
    delete: { label: t("Delete"), keys: ["D D"], menu: always, run: on((_, at) => replace(at, 1)) },
    undo: { label: t("Undo the last cell operation"), keys: ["Z", "Mod+Z"], run: () => cells.select(history.undo()) },
    redo: { label: t("Redo"), keys: ["Shift+Z", "Mod+Shift+Z"], run: () => cells.select(history.redo()) },
  };
}

function notebookCommands({ store }: Cells, slides: Slides): Commands {
  const saved = (work: () => unknown) => () =>
    attempt(t("That did not work"), async () => {
      await store.flush();
      await work();
    });
  const download = (format: string) =>
    saved(() => Object.assign(el("a"), { href: address(`${store.path}/${format}`), download: "" }).click());
  const open = async (created: Promise<WorkspaceNotebook>) => go(`/notebooks/${(await created).id}`);
  return {
    save: { label: t("Save now"), anywhere: ["Mod+S"], run: store.save },
    present: { label: t("Present"), anywhere: ["Mod+."], run: () => slides.toggle() },
    "previous-slide": { run: () => slides.turn(-1) },
    "next-slide": { run: () => slides.turn(1) },
    help: {
      label: t("Keyboard shortcuts"),
      keys: ["H", "?"],
      run: () => find("#keys", HTMLDialogElement).showModal(),
    },
    "export-html": { run: download("html") },
    "export-markdown": { run: download("markdown") },
    revisions: { run: saved(() => openRevisions(store.path, (restored) => store.receive(restored))) },
    "duplicate-notebook": { run: saved(() => open(json("POST", `${store.path}/duplicate`))) },
    reset: { run: saved(() => json("POST", `${store.path}/reset`).then(() => location.reload())) },
    "save-copy": {
      run: () =>
        attempt(t("That did not work"), async () => {
          const created = json<WorkspaceNotebook>("POST", "/api/notebooks", store.document);
          await created;
          store.abandon();
          await open(created);
        }),
    },
  };
}

export function allCommands(cells: Cells, slides: Slides): Commands {
  return { ...runningCommands(cells), ...cellCommands(cells), ...notebookCommands(cells, slides) };
}
