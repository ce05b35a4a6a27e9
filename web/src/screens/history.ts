import { go } from "../address";
import type { Names, Run } from "../api.gen";
import { composing, find, morph, onClick, onTyped } from "../dom";
import { onFilePicked, saveAs } from "../files";
import { refusalText } from "../format";
import { fragment, json, oneAtATime, Refused, request, runPath, studyPath } from "../http";
import { t } from "../i18n";
import { attempt } from "../notice";

const refreshInterval = 2000;
const mostNamesShown = 12;

const filters = find("#filters", HTMLFormElement);
const entries = find("#entries", HTMLElement);
const deleteChosen = find("#delete-chosen", HTMLButtonElement);
const field = (name: string) => find(`[name=${name}]`, HTMLInputElement, filters);
const boxes = () => [...entries.querySelectorAll<HTMLInputElement>("tbody input")];
const rowOf = (element: Element) => element.closest("tr") ?? entries;
const nameOf = (element: Element) => rowOf(element).dataset.name ?? "";
const apiPath = (row: HTMLElement) => `/api${(row.dataset.kind === "run" ? runPath : studyPath)(nameOf(row))}`;
const chosen = () => boxes().flatMap((box) => (box.checked ? nameOf(box) : []));

/** Ticks the named rows. Only rows on show can be chosen, so nothing unseen is deleted. */
function choose(names: string[]): void {
  for (const box of boxes()) box.checked = names.includes(nameOf(box));
  const count = chosen().length;
  deleteChosen.disabled = count === 0;
  const all = entries.querySelector<HTMLInputElement>("#choose-all");
  if (!all) return;
  all.checked = count > 0 && count === boxes().length;
  all.indeterminate = count > 0 && !all.checked;
}

const load = oneAtATime(async () => {
  const asked = [...new FormData(filters)].map(([key, value]) => [key, String(value)]);
  const query = new URLSearchParams(asked.filter(([key, value]) => value && !(key === "page" && value === "1")));
  const table = await fragment(`/runs?${query}`);
  const kept = chosen();
  morph(entries, table);
  choose(kept);
  history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
});

function refresh(page = field("page").value): Promise<void> {
  field("page").value = page;
  return attempt(t("The runs did not load"), load);
}

/** Opens a dialog. If what it confirms is refused, it stays open and says why, so that nothing typed is lost. */
function ask(dialog: HTMLDialogElement, heading: string, confirmed: () => Promise<unknown>): void {
  const fault = find(".fault", HTMLElement, dialog);
  const yes = find("[value=yes]", HTMLButtonElement, dialog);
  find("h2", HTMLElement, dialog).textContent = heading;
  fault.textContent = "";
  find("[value=no]", HTMLButtonElement, dialog).onclick = () => dialog.close();
  dialog.onkeydown = (event) => {
    if (event.key !== "Enter" || composing(event) || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    yes.click();
  };
  yes.onclick = async () => {
    yes.disabled = true;
    try {
      await confirmed();
      dialog.close();
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      fault.textContent = refusalText(error.refusal);
    } finally {
      yes.disabled = false;
    }
    await refresh();
  };
  dialog.showModal();
}

function askToDelete(names: string[]): void {
  const dialog = find("#delete-dialog", HTMLDialogElement);
  const rest = names.length > mostNamesShown ? [t("and {0} more", names.length - mostNamesShown)] : [];
  find(".names", HTMLElement, dialog).textContent = [...names.slice(0, mostNamesShown), ...rest].join(", ");
  const heading = names.length > 1 ? t("Delete these {0}?", names.length) : t("Delete this one?");
  ask(dialog, heading, () => request("POST", "/api/runs/delete", { names } satisfies Names));
}

function askForLabel(row: HTMLElement): void {
  const dialog = find("#label-dialog", HTMLDialogElement);
  const [label, note] = [find("input", HTMLInputElement, dialog), find("textarea", HTMLTextAreaElement, dialog)];
  const name = nameOf(row);
  [label.value, label.placeholder, note.value] = [row.dataset.label ?? "", name, find(".note", HTMLElement, row).title];
  ask(dialog, name, () => request("PUT", `/api${runPath(name)}/label`, { label: label.value, note: note.value }));
}

function askToExport(row: HTMLElement): void {
  const dialog = find("#bundle-dialog", HTMLDialogElement);
  const name = nameOf(row);
  ask(dialog, t("Export {0} as a bundle", name), async () => {
    const withData = find(":checked", HTMLInputElement, dialog).value;
    await saveAs(`${name}.zip`, await request("GET", `${apiPath(row)}/bundle?data=${withData}`));
  });
}

type Subject = { run?: string; study?: string };

function open({ run = "", study }: Subject): void {
  go(study ? studyPath(study) : `/?run=${encodeURIComponent(run)}`);
}

onFilePicked("#import-bundle", "#bundle-file", (file) =>
  attempt(t("The bundle was not imported"), async () => open(await json("POST", "/api/bundles", file))),
);
onClick(entries, "[data-action=rerun]", (button) =>
  attempt(t("The run did not start"), async () => {
    const again = await json<Run | Subject>("POST", `${apiPath(rowOf(button))}/rerun`);
    open("name" in again ? { run: again.name } : again);
  }),
);
onClick(entries, "[data-action=bundle]", (button) => askToExport(rowOf(button)));
filters.addEventListener("submit", (event) => event.preventDefault());
onTyped(filters, () => refresh("1"));
onClick(entries, "[data-sort]", (button) => {
  field("sort").value = button.dataset.sort ?? "";
  void refresh("1");
});
onClick(entries, "[data-page]", async (button) => {
  await refresh(button.dataset.page);
  filters.scrollIntoView();
});
entries.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.id !== "choose-all") choose(chosen());
  else choose(target.checked ? boxes().map(nameOf) : []);
});
onClick(entries, "[data-action=label]", (button) => askForLabel(rowOf(button)));
onClick(entries, "[data-action=delete]", (button) => askToDelete([nameOf(button)]));
deleteChosen.addEventListener("click", () => askToDelete(chosen()));
setInterval(() => !document.hidden && entries.querySelector("[data-live]") && refresh(), refreshInterval);
