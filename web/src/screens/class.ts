import { go } from "../address";
import type { ClassroomSettings, HandOut, StartPool, WorkspaceNotebook } from "../api.gen";
import { forgetWatched } from "../class/follow";
import { copyText } from "../clipboard";
import { showDialog } from "../data/parts";
import { button, el, find, morph, onClick } from "../dom";
import { fragment, json, oneAtATime, request } from "../http";
import { t } from "../i18n";
import { typeset } from "../maths/typeset";
import { attempt } from "../notice";

forgetWatched();

const refreshEvery = 2000;
const standing = find("#standing", HTMLElement);
const form = (id: string) => find(`#${id}`, HTMLFormElement);

let shown = "";
const refresh = oneAtATime(async () => {
  // A server that is away leaves the roster as it was, until it is back.
  const html = await fragment("/class").catch(() => shown);
  if (html === shown) return;
  shown = html;
  morph(standing, html);
  await typeset(standing);
});
setInterval(() => document.hidden || refresh(), refreshEvery);
void typeset(standing);

const act = (work: () => Promise<unknown>) =>
  attempt(t("That did not work"), async () => {
    await work();
    await refresh();
  });

function confirm(title: string, warning: string, verb: string, work: () => Promise<unknown>): void {
  const agree = () => {
    dialog.close();
    return act(work);
  };
  const cancel = button(t("Cancel"), "", () => dialog.close());
  const dialog = showDialog(
    "confirm",
    title,
    el("p", "", warning),
    el("footer", "", cancel, button(verb, "danger", agree)),
  );
}

const handOut = (notebook: string) => request("POST", "/api/class/handouts", { notebook } satisfies HandOut);
onClick(standing, "[data-push]", ({ dataset }) => act(() => handOut(dataset.push ?? "")));
form("hand-out").addEventListener("submit", (event) => {
  event.preventDefault();
  const { value, dataset } = find("option:checked", HTMLOptionElement, form("hand-out"));
  const copy = async () => (await json<WorkspaceNotebook>("POST", `/api/lessons/${value}/copy`)).id;
  void act(async () => handOut("lesson" in dataset ? await copy() : value));
});

form("start-pool").addEventListener("submit", (event) => {
  event.preventDefault();
  const start = async () => {
    await request("POST", "/api/class/pool", Object.fromEntries(new FormData(form("start-pool"))) as StartPool);
    go("/class/pool");
  };
  if ("pooling" in form("start-pool").dataset)
    confirm(
      t("Start another comparison?"),
      t("It replaces the one that the class has pooled."),
      t("Ask for seeds"),
      start,
    );
  else void act(start);
});

const closed = find("#closed", HTMLInputElement);
const saveSettings = oneAtATime(() => {
  const controls = Object.fromEntries(new FormData(form("student-controls"))) as Record<string, string>;
  return act(() =>
    request("PUT", "/api/class/settings", { closed: closed.checked, controls } satisfies ClassroomSettings),
  );
});
for (const changing of [closed, form("student-controls")]) changing.addEventListener("change", saveSettings);

const student = (part: Element) => part.closest<HTMLElement>("[data-student]")?.dataset ?? {};
onClick(standing, "[data-lower]", (part) =>
  act(() => request("DELETE", `/api/class/students/${student(part).student}/hand`)),
);
onClick(standing, "[data-expel]", (part) => {
  const { student: id, name = "" } = student(part);
  confirm(t("Delete {0}?", name), t("Their answers, models and runs are deleted for good."), t("Delete"), () =>
    request("DELETE", `/api/class/students/${id}`),
  );
});
onClick(document.body, "#delete-class", () =>
  confirm(
    t("Delete the class?"),
    t(
      "Every student's answers, models and runs are deleted for good, so collect them first. Your own work stays, and the link changes.",
    ),
    t("Delete"),
    async () => {
      await request("DELETE", "/api/class");
      location.reload();
    },
  ),
);
const copy = find("#copy-link", HTMLButtonElement);
copy.addEventListener("click", () => copyText(find("#join-link", HTMLElement).textContent, copy));
