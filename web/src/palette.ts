import type { BlockSpec } from "./api.gen";
import { matches } from "./canvas/chooser";
import type { CanvasElement } from "./canvas/element";
import { composing, el, find, onTyped } from "./dom";
import { saved } from "./drawing/saved";
import { drawnType } from "./drawing/wiring";
import type { Editor } from "./editor";
import type { Point } from "./graph";
import { t } from "./i18n";

/** How far the pointer must move, in pixels, before a press becomes a drag. */
const dragThreshold = 6;

/** What a search for a type of block looks in, in both languages. */
export function wordsOf({ name, role, title, summary }: BlockSpec): string {
  return [name, role, t(role), title, t(title), summary, t(summary)].join(" ");
}

/** Lets the palette be searched, and each block be dragged to the canvas or added by a click or Enter. */
export function connectPalette(palette: HTMLElement, editor: Editor, canvas: CanvasElement, signal: AbortSignal): void {
  const search = find("input", HTMLInputElement, palette);
  const builtIn = [...palette.querySelectorAll<HTMLElement>("[data-type]")].flatMap((button) => {
    const spec = editor.specs.get(button.dataset.type ?? "");
    return spec ? [{ button, spec }] : [];
  });
  let entries = builtIn;
  const shown = () => entries.filter(({ button }) => !button.hidden);
  const headings = [...palette.querySelectorAll<HTMLElement>("[data-role]")];
  const shelf = ({ dataset }: HTMLElement) =>
    shown().flatMap(({ button, spec }) => (spec.role === dataset.role ? button : []));
  for (const heading of headings) {
    heading.addEventListener("click", () => {
      const [first] = shelf(heading);
      first?.scrollIntoView({ block: "start" });
      first?.focus();
    });
  }
  const filter = () => {
    for (const { button, spec } of entries) button.hidden = !matches(wordsOf(spec), search.value);
    for (const heading of headings) heading.hidden = shelf(heading).length === 0;
    for (const [i, heading] of headings.filter(({ hidden }) => !hidden).entries()) {
      const buttons = shelf(heading);
      find("small", HTMLElement, heading).textContent = buttons.length > 1 ? String(buttons.length) : "";
      for (const part of [heading, ...buttons]) part.style.setProperty("--before", String(i));
      heading.style.setProperty("--after", String(headings.filter(({ hidden }) => !hidden).length - 1 - i));
    }
    find(".help", HTMLElement, palette).hidden = shown().length > 0;
    // The list is one stop for Tab; the arrows move within it.
    for (const { button } of entries) button.tabIndex = button === shown()[0]?.button ? 0 : -1;
  };
  for (const { button, spec } of builtIn) connectButton(button, spec, canvas, (pointer) => canvas.add(spec, pointer));
  // The user's own blocks stand after the empty drawing.
  const unsubscribe = saved.subscribe(() => {
    const at = builtIn.findIndex(({ spec }) => spec.name === drawnType);
    const blank = builtIn[at];
    if (!blank) return;
    for (const entry of entries) if (!builtIn.includes(entry)) entry.button.remove();
    const own = saved.blocks.map(({ title, block }) => {
      const [button, spec] = [el("button", "role-task saved", title), { ...blank.spec, title }];
      connectButton(button, spec, canvas, (pointer) => canvas.addDrawn(block, pointer));
      return { button, spec };
    });
    blank.button.after(...own.map(({ button }) => button));
    entries = builtIn.toSpliced(at + 1, 0, ...own);
    filter();
  });
  signal.addEventListener("abort", unsubscribe);
  onTyped(palette, filter);
  filter();

  palette.addEventListener("keydown", (event) => {
    if (composing(event)) return;
    const stops = [search, ...shown().map(({ button }) => button)];
    const at = stops.indexOf(event.target as HTMLElement);
    if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Enter" && at === 0) stops[1]?.click();
    else return;
    event.preventDefault();
  });
}

// Pointer events, unlike HTML drag and drop, work on buttons in every browser and by touch.
function connectButton(
  button: HTMLElement,
  spec: BlockSpec,
  canvas: CanvasElement,
  add: (pointer?: Point) => void,
): void {
  const ghost = el("div", `drag-ghost role-${spec.role}`, t(spec.title));
  let pressed: PointerEvent | undefined;
  let dragged = false;

  button.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    [pressed, dragged] = [event, false];
    button.setPointerCapture(event.pointerId);
  });
  button.addEventListener("pointermove", (event) => {
    if (!pressed) return;
    dragged ||= Math.hypot(event.x - pressed.x, event.y - pressed.y) > dragThreshold;
    if (!dragged) return;
    ghost.style.translate = `${event.x}px ${event.y}px`;
    document.body.append(ghost);
  });
  button.addEventListener("pointerup", (event) => {
    if (pressed && dragged && canvas.contains(document.elementFromPoint(event.x, event.y))) add(event);
  });
  button.addEventListener("lostpointercapture", () => {
    pressed = undefined;
    ghost.remove();
  });
  button.addEventListener("click", (event) => {
    const byKeyboard = event.detail === 0;
    if (byKeyboard || !dragged) add();
  });
}
