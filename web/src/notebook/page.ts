import type { NotebookNews, WorkspaceNotebook } from "../api.gen";
import { composing, find, onClick } from "../dom";
import { faultText } from "../format";
import { t } from "../i18n";
import { whenChanged } from "./body";
import { Cells } from "./cells";
import { allCommands } from "./commands";
import { conflictCallout } from "./conflicts";
import { connectKeys } from "./keys";
import { connectOutline } from "./outline";
import { connectPointer } from "./pointer";
import { Session } from "./session";
import { Slides } from "./slides";
import { Store } from "./store";

/** Brings a notebook's page to life. */
export function openNotebook(news: NotebookNews & { notebook: WorkspaceNotebook }): void {
  const store = new Store(news.notebook);
  const cells = new Cells(store, new Session(store, news));
  const slides = new Slides(cells);
  const commands = allCommands(cells, slides);
  connectKeys(commands, slides);
  connectPointer(cells, commands);
  connectOutline(cells);
  connectHeading(cells);
  connectSaving(store);
  connectToolbar(cells);
  onClick(document.body, ".notebook-dialog [data-close]", (button) => button.closest("dialog")?.close());
  const linked = store.indexOf(location.hash.replace("#cell-", ""));
  if (linked >= 0) cells.select(linked, "start");
  else find("#scroller", HTMLElement).focus();
}

function connectHeading(cells: Cells): void {
  const { store } = cells;
  for (const key of ["title", "summary"] as const) {
    const [field, update] = [find(`#notebook-${key}`, HTMLTextAreaElement), whenChanged()];
    const report = (event: Event) => (event as InputEvent).isComposing || store.edit({ [key]: field.value }, true);
    field.addEventListener("input", report);
    field.addEventListener("compositionend", report);
    field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || composing(event)) return;
      event.preventDefault();
      cells.select(0);
    });
    const show = () => {
      const value = store.document[key] ?? "";
      update(value, () => field.value === value || Object.assign(field, { value }));
      field.readOnly = store.frozen;
      document.title = `${store.document.title} · BDL Studio`;
    };
    store.subscribe(show);
    show();
  }
}

function connectSaving(store: Store): void {
  const [status, unsaved, update] = [find("#saving", HTMLElement), find("#unsaved", HTMLElement), whenChanged()];
  const show = () => {
    const { failure } = store;
    find("#notebook", HTMLElement).toggleAttribute("data-frozen", store.frozen);
    status.textContent = failure ? t("Not saved") : store.unsaved ? t("Saving…") : t("Saved");
    status.classList.toggle("fault", Boolean(failure));
    unsaved.hidden = !failure;
    if (failure) find("p", HTMLElement, unsaved).textContent = faultText(failure.refusal);
    const homeless = store.conflicts.filter(({ other }) => store.indexOf(other.id) < 0);
    update(homeless, () =>
      find("article > header .conflicts", HTMLElement).replaceChildren(
        ...homeless.map((conflict) => conflictCallout(conflict, store)),
      ),
    );
  };
  store.subscribe(show);
  show();

  // What is being composed is not in the store yet, and must count as an edit of the version on show.
  let release: (() => void) | undefined;
  addEventListener("compositionstart", () => {
    release ??= store.hold();
  });
  addEventListener("compositionend", () => {
    if (release) setTimeout(release, 50);
    release = undefined;
  });
  document.addEventListener("visibilitychange", store.save);
  addEventListener("beforeunload", (event) => {
    if (!store.unsaved) return;
    void store.save();
    event.preventDefault();
  });
}

function connectToolbar({ store, session, history }: Cells): void {
  const button = (command: string) => find(`#top [data-command=${command}]`, HTMLButtonElement);
  const show = () => {
    button("undo").disabled = history.past.length === 0;
    button("redo").disabled = history.future.length === 0;
    button("interrupt").disabled = !session.busy;
    const failed = store.cells.filter(({ id }) => session.states.get(id)?.status === "error").length;
    find("#announcer", HTMLElement).textContent = failed ? t("Cells with errors: {0}", failed) : "";
  };
  store.subscribe(show);
  session.subscribe(show);
  show();
}
