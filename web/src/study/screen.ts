import type { Message, Study } from "../api.gen";
import { find, morph } from "../dom";
import { request, studyPath } from "../http";
import { t } from "../i18n";
import { attempt, showRefusal } from "../notice";
import { Board } from "../views/board";
import { feed } from "../views/feed";

/** Brings the page of a comparison or a sweep to life. A study that could not be opened has no name. */
export function openStudy({ name, views }: Study): void {
  if (!name) return;

  const path = `/api${studyPath(name)}`;
  const stop = find("#stop", HTMLButtonElement);
  const resume = find("#resume", HTMLButtonElement);
  for (const button of [stop, resume]) {
    const command = () => request("POST", `${path}/${button.id}`);
    button.addEventListener("click", () => attempt(t("The comparison did not respond"), command));
  }

  const receive = ({ standing, refusal }: Message) => {
    if (refusal) showRefusal(t("The comparison cannot be shown"), refusal);
    if (!standing) return;
    morph(find("#study-head", HTMLElement), standing.head);
    stop.hidden = standing.status !== "running";
    resume.hidden = standing.status === "running" || standing.status === "done";
  };
  feed.follow({ study: name }, { receive });
  new Board().turnTo(views ?? [], { study: name });
}
