import { button, find } from "../dom";
import { whenChanged } from "./body";
import type { Cells } from "./cells";
import { kindOf } from "./kinds";

type Entry = { at: number; text: string; style: string; status?: string };

function entriesOf({ views, session }: Cells): Entry[] {
  return views.flatMap(({ cell, element }, at): Entry[] => {
    if (cell.kind === "markdown") {
      // A selector would walk through all the typeset maths, at every change.
      const headings = [...(element.querySelector(".writing")?.children ?? [])].filter((child) =>
        child.matches("h1, h2, h3"),
      );
      return headings.map((heading) => {
        const plain = heading.cloneNode(true) as Element;
        for (const spoken of plain.querySelectorAll(".katex-mathml")) spoken.remove();
        return { at, text: plain.textContent, style: heading.localName };
      });
    }
    const status = session.states.get(cell.id)?.status;
    const notable = ["model", "train", "compare"].includes(cell.kind) || status === "error";
    return notable ? [{ at, text: [kindOf(cell).label(), cell.name].join(" "), style: "named", status }] : [];
  });
}

/** Lists the headings, the models and experiments with their states, and any cell that has failed. */
export function connectOutline(cells: Cells): void {
  const [outline, scroller, update] = [find("#outline", HTMLElement), find("#scroller", HTMLElement), whenChanged()];
  let links: { at: number; link: HTMLElement }[] = [];
  const markCurrent = () => {
    const line = scroller.getBoundingClientRect().top + 120;
    const current = links.findLast(({ at }) => (cells.views[at]?.element.getBoundingClientRect().top ?? line) < line);
    for (const { link } of links) link.ariaCurrent = link === current?.link ? "location" : null;
  };
  const show = () => {
    const entries = entriesOf(cells);
    update(entries, () => {
      links = entries.map(({ at, text, style, status = "" }) => {
        const link = button(text, style, () => cells.select(at, "start"));
        link.dataset.status = status;
        return { at, link };
      });
      outline.replaceChildren(...links.map(({ link }) => link));
      markCurrent();
    });
  };
  cells.store.subscribe(show);
  cells.session.subscribe(show);
  scroller.addEventListener("scroll", markCurrent, { passive: true });
  show();
}
