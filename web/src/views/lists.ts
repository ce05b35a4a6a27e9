import type { ViewList, ViewLists, ViewPlace } from "../api.gen";
import { el } from "../dom";
import { t } from "../i18n";
import { armBadge } from "./badge";
import type { Host } from "./kinds";
import { ForUser } from "./query";
import { hitKey, likedLine, rankedList } from "./ranking";

/** One user's list under each arm, with how far each item moved. Pointing at an item finds it in the others. */
export default class ListsElement extends ForUser {
  constructor(host: Host) {
    super(host);
    this.addEventListener("pointerover", ({ target }) => {
      const item = target instanceof Element && target.closest("li")?.dataset.item;
      for (const row of this.querySelectorAll("li")) row.classList.toggle("same", row.dataset.item === item);
    });
  }

  draw(lists: ViewLists): string | undefined {
    this.nameUser(lists.user);
    this.tabIndex = 0;
    const [first] = lists.lists ?? [];
    if (!first || !lists.lists) return lists.note || t("Nothing to show yet.");
    const column = (list: ViewList) =>
      list === first
        ? rankedList(armBadge(list), "", list.places ?? [], () => [])
        : rankedList(armBadge(list), t("against {0}", first.label), list.places ?? [], (place, rank) => [
            move(place, rank),
          ]);
    this.replaceChildren(likedLine(lists), el("div", "columns", ...lists.lists.map(column)));
    this.append(...hitKey(lists.lists.flatMap(({ places }) => places ?? [])));
  }
}

function move({ was }: ViewPlace, rank: number): HTMLElement {
  if (was === 0) return el("span", "rose", t("new"));
  if (was === rank) return el("small", "", "=");
  return was > rank ? el("span", "rose", `↑${was - rank}`) : el("small", "", `↓${rank - was}`);
}

customElements.define("bdl-lists", ListsElement);
