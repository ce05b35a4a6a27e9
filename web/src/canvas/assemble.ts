import { watching } from "../address";
import { find } from "../dom";
import { saved } from "../drawing/saved";
import { drawnType } from "../drawing/wiring";
import type { Editor } from "../editor";
import { highlight } from "../highlight";
import { t } from "../i18n";
import { connectInspector } from "../inspector";
import { connectPalette } from "../palette";
import { listCommands } from "./commands";
import { CanvasElement } from "./element";
import { type Command, connectCommands } from "./keys";
import { Modes } from "./modes";
import { offerBlocks } from "./offers";
import { connectPasting } from "./pasting";
import type { Titled } from "./source";
import type { Progress } from "./variance";

/** What the workbench, whose editor has the page to itself, adds. */
type Bench = { commands: Command[]; titled: Titled };

/** Brings the markup of one editor to life. It finds its parts under the root only. */
export function assemble(root: HTMLElement, editor: Editor, monitor: Progress, bench?: Bench) {
  const canvas = find("bdl-canvas", CanvasElement, root);
  const inspector = find(".inspector", HTMLElement, root);
  const announcer = find(".announcer", HTMLElement, root);
  const modes = new Modes(root, editor, canvas, monitor, bench?.titled);
  const listening = new AbortController();

  canvas.open(editor, monitor, !bench || matchMedia("(max-width: 700px)").matches);
  canvas.addEventListener("dblclick", (event) => {
    if (event.target instanceof Element && event.target.matches(".react-flow__pane"))
      offerBlocks(editor, canvas, event);
    else if (editor.current?.type === drawnType) void modes.enter("draw");
  });
  connectPalette(find(".palette", HTMLElement, root), editor, canvas, listening.signal);
  connectInspector(inspector, editor, () => canvas.focus());
  if (!watching) void editor.attempt(t("The saved blocks did not load"), () => saved.load());
  highlight.connect();
  connectPasting(editor, canvas, listening.signal);
  connectCommands(
    root,
    bench ? document.body : root,
    editor,
    listCommands({ editor, canvas, modes, inspector }, bench?.commands ?? []),
  );
  editor.subscribe(() => {
    if (announcer.textContent !== editor.announcement) announcer.textContent = editor.announcement;
  });

  const close = () => {
    listening.abort();
    modes.close();
    canvas.close();
  };
  return { canvas, modes, close };
}
