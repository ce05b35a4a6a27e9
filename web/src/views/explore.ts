import type { ViewCard } from "../api.gen";
import { find } from "../dom";
import { json, oneAtATime } from "../http";
import { t } from "../i18n";
import type { Monitor } from "../monitor";
import { attempt } from "../notice";
import { pathOf } from "./feed";
import { Link, linkOf } from "./link";

/** Connects the strip above the views: the slider through training, and the selected row's text. */
export function connectExploring(monitor: Monitor): void {
  const strip = find("#explore", HTMLElement);
  const slider = find("#scrub", HTMLInputElement);
  const latest = find("#latest", HTMLButtonElement);
  const card = find("#selected", HTMLElement);
  let [link, path, unsubscribe] = [new Link(), "", () => {}];
  let described: Link["row"];

  const describe = oneAtATime(async () => {
    const { row } = link;
    const found = row && (await json<ViewCard>("GET", `${path}/card?${new URLSearchParams(row)}`));
    card.hidden = !found;
    if (!found) return;
    const text = found.text || (found.words?.length ? t("Its words: {0}", found.words.join(", ")) : "");
    const ratings = found.ratings > 0 ? ` · ${t("ratings in training: {0}", found.ratings)}` : "";
    for (const name of card.querySelectorAll("b")) name.textContent = found.title || found.id;
    for (const part of card.querySelectorAll(".text")) part.textContent = text;
    find("small", HTMLElement, card).textContent = found.id + ratings;
  });
  const show = () => {
    const last = monitor.last?.epoch ?? 0;
    [slider.max, slider.disabled] = [String(last), last === 0];
    slider.value = String(link.epoch ?? last);
    slider.ariaValueText = find("output", HTMLElement, strip).textContent =
      link.epoch === undefined ? t("latest") : t("epoch {0}", link.epoch);
    latest.hidden = link.epoch === undefined;
    if (described === link.row) return;
    described = link.row;
    void attempt(t("The selected row's text did not load"), describe);
  };
  const follow = () => {
    const next = monitor.run ? pathOf({ run: monitor.run.name }) : "";
    strip.hidden = !next;
    if (next !== path) {
      unsubscribe();
      // A later run may take this one's name.
      link.seek(undefined);
      link.select(undefined);
      link.selectTopic(undefined);
      [link, path] = [linkOf(next), next];
      unsubscribe = link.subscribe(show);
    }
    show();
  };

  slider.addEventListener("input", () => link.seek(slider.value === slider.max ? undefined : slider.valueAsNumber));
  latest.addEventListener("click", () => {
    slider.focus();
    link.seek(undefined);
  });
  find("#deselect", HTMLButtonElement).addEventListener("click", () => link.select(undefined));
  monitor.subscribe(follow);
  follow();
}
