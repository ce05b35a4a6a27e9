import { chordOf, modLabel } from "../chords";
import { composing, onClick } from "../dom";
import type { Editor } from "../editor";

/** One thing that the user can do. Its buttons, its keys and its line in the help all come from here. */
export type Command = {
  /** Matches the data-command of its buttons. */
  name: string;
  label: string;
  /** As in "Mod+Shift+Z" or "Arrows". The first is the one shown. */
  keys?: string[];
  /** Where its keys work: on the canvas, unless this says outside text fields too, or even in them. */
  reach?: "editor" | "fields";
  enabled?(): boolean;
  /** Absent for what the browser itself does with the keys. */
  run?(event?: KeyboardEvent): unknown;
};

export function keyLabel({ keys }: Command): string {
  return keys?.[0]?.replace("Mod", modLabel).replace("Arrows", "←↑↓→") ?? "";
}

/** Connects the commands to their buttons under the root, and to the keys pressed within the scope. The surface selects the canvas. */
export function connectCommands(
  root: HTMLElement,
  scope: HTMLElement,
  editor: Editor,
  commands: Command[],
  surface = "bdl-canvas, .react-flow__nodesselection-rect",
): void {
  const named = (name?: string) => commands.find((command) => command.name === name);
  const tools = [...root.querySelectorAll<HTMLButtonElement>(".tool[data-command]")];
  const enable = () => {
    for (const tool of tools) tool.disabled = named(tool.dataset.command)?.enabled?.() === false;
  };
  for (const tool of tools) {
    const command = named(tool.dataset.command);
    if (!command) continue;
    tool.ariaLabel = command.label;
    tool.title = command.keys ? `${command.label} (${keyLabel(command)})` : command.label;
  }
  editor.subscribe(enable);
  enable();
  onClick(root, "[data-command]", ({ dataset }) => named(dataset.command)?.run?.());

  scope.addEventListener("keydown", (event) => {
    if (!(event.target instanceof Element) || event.defaultPrevented || composing(event)) return;
    const command = commands.find(({ keys }) => keys?.includes(chordOf(event).replace(/Arrow\w+/, "Arrows")));
    const inField = event.target.matches("select, textarea, input:not([type=radio], [type=checkbox]), .code-field");
    const onCanvas = root.contains(event.target) && event.target.matches(surface);
    const reached = onCanvas || command?.reach === "fields" || (command?.reach === "editor" && !inField);
    if (!command?.run || !reached) return;
    event.preventDefault();
    if (command.enabled?.() !== false) command.run(event);
  });
}
