import { go, ownAddress } from "../address";
import type { Pooled, Study } from "../api.gen";
import { pulse } from "../class/pulse";
import { find } from "../dom";
import { json, oneAtATime, studyPath } from "../http";
import { t } from "../i18n";
import { attempt } from "../notice";
import { mountFrame } from "../views/mount";
import type { PanelElement } from "../views/panel";

const [train, own] = [find("#train-seed", HTMLButtonElement), find("#own-seed", HTMLButtonElement)];
const [count, verdict, board] = ["#seeds-in", "#pool-verdict", "#pooled"].map((id) => find(id, HTMLElement)) as [
  HTMLElement,
  HTMLElement,
  HTMLElement,
];
const panels: PanelElement[] = [];
let drawn = "";

const draw = oneAtATime(async () => {
  const { pool } = pulse.news;
  const state = `${pool?.started} ${pool?.seeds}`;
  if (state === drawn) return;
  const pooled = pool && (await json<Pooled>("GET", "/api/class/pool"));
  drawn = state;
  find("#pool h2 small", HTMLElement).textContent = pooled?.title ?? "";
  verdict.textContent =
    pooled?.report?.verdict ??
    (pool ? t("The results appear here as the first seed comes in.") : t("The teacher has not started one yet."));
  const frames = pooled?.frames ?? [];
  for (const panel of panels.splice(frames.length)) panel.remove();
  frames.forEach((frame, i) => {
    if (panels[i]) panels[i].show(frame);
    else panels[i] = mountFrame(board, frame);
  });
});

function show(): void {
  const { pool, name } = pulse.news;
  const begun = Boolean(pool?.own) && pool?.own !== "stopped" && pool?.own !== "failed";
  count.hidden = !pool;
  if (pool) count.textContent = t("{0} of {1} seeds", pool.seeds, pool.of);
  [train.hidden, own.hidden] = [!pool || !name || begun, !begun];
  own.textContent =
    pool?.own === "done" ? t("Your seed is in. See your results") : t("Your seed is on its way. Watch it");
  void attempt(t("The comparison cannot be shown"), draw);
}

/** Asking again for a seed that has begun only names its study. */
const seed = (then: (study: Study) => unknown) => () =>
  attempt(t("The run did not start"), () => json<Study>("POST", "/api/class/pool/seed").then(then));
train.addEventListener("click", seed(pulse.beat));
own.addEventListener(
  "click",
  seed(({ name }) => go(ownAddress(studyPath(name)))),
);
pulse.subscribe(show);
show();
