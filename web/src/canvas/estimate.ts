import type { Estimate, Start } from "../api.gen";
import { find } from "../dom";
import type { Editor } from "../editor";
import { faultText } from "../format";
import { json, Refused } from "../http";
import { t } from "../i18n";
import type { Monitor } from "../monitor";
import { chosenData } from "../transport";

/** How long the model must be left alone before it is timed, in milliseconds. */
const settling = 700;

/** Keeps an estimate of the next run's time and memory on show. It never competes with a run of this page. */
export function connectEstimate(editor: Editor, monitor: Monitor): void {
  const output = find("#estimate", HTMLOutputElement);
  let [asking, subject, timer] = [new AbortController(), "", 0];

  const show = ({ time, memory, refusal }: Estimate) => {
    output.ariaBusy = null;
    output.classList.toggle("fault", refusal !== undefined);
    output.textContent = refusal
      ? faultText(refusal)
      : t("Training takes about {0}", [time, memory].filter(Boolean).join(" · "));
    output.title = refusal ? "" : t("Time and memory on this machine, if every epoch runs");
  };
  const ask = async ({ signal }: AbortController) => {
    try {
      show(
        await json<Estimate>(
          "POST",
          "/api/check/cost",
          { graph: editor.graph, ...chosenData() } satisfies Start,
          signal,
        ),
      );
    } catch (error) {
      if (!(error instanceof Refused) && !signal.aborted) throw error;
    }
  };
  const update = () => {
    const { fingerprint } = editor.checked;
    const next = `${fingerprint} ${chosenData().data}`;
    const unanswered = output.ariaBusy === "true";
    if (next === subject && !(unanswered && monitor.live !== asking.signal.aborted)) return;
    asking.abort();
    clearTimeout(timer);
    [subject, output.ariaBusy] = [next, "true"];
    if (!fingerprint) output.textContent = "";
    if (monitor.live) return;
    asking = new AbortController();
    if (fingerprint) timer = setTimeout(ask, settling, asking);
  };
  editor.subscribe(update);
  monitor.subscribe(update);
  find("#data", HTMLElement).addEventListener("change", update);
  update();
}
