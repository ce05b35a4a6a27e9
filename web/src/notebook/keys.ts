import { modLabel, chordOf as plainChord } from "../chords";
import { composing, el, find } from "../dom";
import type { Command, Commands } from "./commands";
import type { Slides } from "./slides";

/** The second key of a pair must follow within this many milliseconds. */
const pairDelay = 800;

const slideSteps: Record<string, number> = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1, " ": 1 };

/** The chord that splits a cell goes by its key's place, since Shift changes the sign. */
function chordOf(event: KeyboardEvent): string {
  return event.code === "Minus" && event.shiftKey ? plainChord(event).replace(/.$/, "Shift+-") : plainChord(event);
}

/** Single keys are commands only while a cell itself, or nothing, has the focus. An input method's keys never are. */
export function connectKeys(commands: Commands, slides: Slides): void {
  const bound = (list: "keys" | "anywhere", chord: string) =>
    Object.values(commands).find((command) => command[list]?.includes(chord));
  const obey = (event: KeyboardEvent, command: Pick<Command, "run"> | undefined) => {
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    command.run();
  };
  const ignored = (event: KeyboardEvent) =>
    composing(event) || !event.key || document.querySelector("dialog[open], .options:popover-open");
  let last = { chord: "", time: 0 };

  addEventListener("keydown", (event) => ignored(event) || obey(event, bound("anywhere", chordOf(event))), {
    capture: true,
  });
  document.addEventListener("keydown", (event) => {
    const { target, timeStamp } = event;
    if (ignored(event) || event.defaultPrevented || !(target instanceof Element)) return;
    const [chord, free] = [chordOf(event), target.matches("body, .cell, #scroller")];
    if (slides.on) {
      const step = slideSteps[chord];
      if (chord === "Escape" && !target.closest(".enlarged")) obey(event, commands.present);
      else if (step && (free || chord.startsWith("Page") || (chord !== " " && target.matches("button"))))
        obey(event, { run: () => slides.turn(step) });
    } else if (free || (chord === "Escape" && target.closest(".cell"))) {
      const pair =
        timeStamp - last.time < pairDelay && !event.repeat ? bound("keys", `${last.chord} ${chord}`) : undefined;
      last = { chord: pair ? "" : chord, time: timeStamp };
      obey(event, pair ?? bound("keys", chord));
    }
  });

  const rows = Object.values(commands).flatMap((command) =>
    command.keys || command.anywhere ? el("p", "", command.label ?? "", keysOf(command)) : [],
  );
  find("#keys .columns", HTMLElement).append(...rows);
}

export function keysOf({ keys = [], anywhere = [] }: Command): HTMLElement {
  const names: Record<string, string> = {
    Mod: modLabel,
    ArrowUp: "↑",
    ArrowDown: "↓",
    Escape: "Esc",
  };
  const written = (chord: string) => chord.replace(/\w+/g, (word) => names[word] ?? word);
  return el("span", "chords", ...[...anywhere, ...keys].map((chord) => el("kbd", "", written(chord))));
}
