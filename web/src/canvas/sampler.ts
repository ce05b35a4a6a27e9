import type { Tell, ViewStory } from "../api.gen";
import { el, find, onClick } from "../dom";
import type { Editor } from "../editor";
import { faultText } from "../format";
import { json, oneAtATime, Refused } from "../http";
import { t } from "../i18n";
import ChartElement from "../views/chart";
import type { Progress } from "./variance";

/** Brings to life the drawer that samples the model's story from its priors, and returns what refreshes it. It follows edits while it is shown. */
export function openSampler(drawer: HTMLElement, editor: Editor, monitor: Progress, picker?: HTMLSelectElement) {
  const [lines, note] = [find("ol", HTMLElement, drawer), find(".help", HTMLElement, drawer)];
  const next = find("[data-sample=next]", HTMLButtonElement, drawer);
  const chart = new ChartElement();
  note.after(chart);
  let [line, count, seed, shown] = [1, 1, 1, ""];

  const say = (text?: string) => {
    [note.textContent, note.hidden, chart.hidden] = [text ?? "", !text, Boolean(text)];
  };
  const list = (texts: string[]) => {
    count = texts.length;
    while (lines.children.length > count) lines.lastElementChild?.remove();
    for (const [i, text] of texts.entries()) {
      const item =
        lines.children[i] ?? lines.appendChild(el("li", "", Object.assign(el("button", "quiet"), { type: "button" })));
      const button = find("button", HTMLElement, item);
      [button.textContent, button.dataset.line] = [`${i + 1}. ${text}`, String(i + 1)];
      button.ariaCurrent = i + 1 === line ? "step" : null;
    }
  };
  const ask = async (): Promise<void> => {
    const asked: Tell = { graph: editor.graph, data: picker?.value, seed, line };
    try {
      const story = await json<ViewStory>("POST", "/api/story", asked);
      say();
      say(chart.draw(story.chart));
      list(story.lines ?? []);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      say(faultText(error.refusal));
    }
  };
  const refresh = oneAtATime(async () => {
    if (drawer.hidden) return;
    const { fingerprint, problems, variables } = editor.checked;
    const story = variables?.map(({ id }) => id).join() ?? "";
    if (drawer.dataset.story !== story) [drawer.dataset.story, line] = [story, 1];
    const subject = [fingerprint, picker?.value, editor.graph.sample, seed, line].join();
    if (subject === shown) return;
    shown = subject;
    if (problems) say(t("The model cannot train yet"));
    else await ask();
  });
  const turnTo = (wanted: number) => {
    line = wanted;
    void refresh();
  };

  onClick(lines, "[data-line]", ({ dataset }) => turnTo(Number(dataset.line)));
  next.addEventListener("click", () => turnTo((line % Math.max(count, 1)) + 1));
  onClick(drawer, "[data-sample=again]", () => {
    seed++;
    void refresh();
  });
  const offerTrained = () => {
    find("[data-sample=trained]", HTMLElement, drawer).hidden = !monitor.run;
  };
  monitor.subscribe(offerTrained);
  offerTrained();
  editor.subscribe(refresh);
  picker?.addEventListener("change", refresh);
  return refresh;
}
