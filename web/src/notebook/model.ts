import type { EngineGraph, NotebookCell, Source } from "../api.gen";
import type { Mounted } from "../canvas/mount";
import { el, onClick, whenNear } from "../dom";
import { setParam, trainingID } from "../graph";
import { json, oneAtATime } from "../http";
import { t } from "../i18n";
import { attempt } from "../notice";
import type { BodyMaker } from "./body";
import { fieldsOf, form } from "./form";

const empty: EngineGraph = { format: 1, name: "model", blocks: [], wires: [] };

const translate = (graph: EngineGraph) => json<Source>("POST", "/api/edit/source", { graph });

/** The settings that a control is bound to, each as a block's id and a name. */
function targetsOf({ bind = "" }: NotebookCell, graph: EngineGraph, { editor }: Mounted): [string, string][] {
  const [, block, setting] = bind.split(".");
  if (block && setting) return [[block, setting]];
  return (graph.blocks ?? [])
    .filter(({ type }) => editor.specs.get(type)?.role === "hinge")
    .map(({ id }) => [id, "kind"]);
}

function settingOf({ blocks, training }: EngineGraph, [block, name]: [string, string]): unknown {
  return (block === trainingID ? training : blocks?.find(({ id }) => id === block)?.params)?.[name];
}

/** The workbench's editor, on the model file that is the cell's source. A file that cannot be read opens as a draft. */
export const modelBody: BodyMaker = (host, context) => {
  const [{ store, session, change }, field] = [context, fieldsOf(context)];
  const presets = el("select");
  const settings = form(field.name(), {
    element: el("label", "", el("span", "", t("Start from")), presets),
    show() {},
  });
  const [stage, bound] = [el("div", "model-canvas"), el("p", "help")];
  host.append(settings.element, stage, bound);

  let cell: NotebookCell | undefined;
  let mounted: Mounted | undefined;
  /** The source and the controls' values that the editor stands for. */
  const shown: { source?: string; values?: string } = {};
  /** The user's last edit, until it is in the store. */
  let edited: EngineGraph | undefined;

  const controls = () =>
    store.cells.filter(
      ({ widget, bind, value }) => widget !== "toggle" && value && bind?.split(".")[0] === cell?.name && cell?.name,
    );
  const sync = oneAtATime(async () => {
    if (edited) {
      const graph = edited;
      const source = graph.draft ?? (await translate(graph)).text.trimEnd();
      if (edited === graph) edited = undefined;
      shown.source = source;
      change({ source }, true);
      return;
    }
    const source = cell?.source ?? "";
    let graph = mounted?.editor.graph ?? empty;
    if (source !== shown.source)
      graph = source ? ((await translate({ ...empty, draft: source })).graph ?? { ...empty, draft: source }) : empty;
    mounted ??= await (await import("../canvas/mount")).mountEditor(stage, graph, { onChange });
    if (edited) return;
    Object.assign(shown, { source, values: bound.textContent });
    for (const control of controls()) {
      for (const target of targetsOf(control, graph, mounted)) graph = setParam(graph, ...target, control.value);
    }
    mounted.setGraph(graph);
    if (source !== (cell?.source ?? "")) void update();
  });
  const update = () => attempt(t("The model could not be shown"), sync);
  const onChange = (graph: EngineGraph) => {
    edited = graph;
    // A bound setting that is changed on the canvas moves its control, which would otherwise outrank it.
    for (const control of controls()) {
      const values = (mounted ? targetsOf(control, graph, mounted) : []).map((target) =>
        String(settingOf(graph, target) ?? control.value),
      );
      const value = values.find((each) => each && each !== control.value);
      if (value) store.change(control.id, { value }, true);
    }
    void update().finally(store.hold());
  };

  presets.addEventListener("change", () =>
    attempt(t("The model could not be shown"), async () => {
      const graph = await json<EngineGraph>("GET", `/api/presets/${presets.value}`);
      presets.value = "";
      // As an edit of the editor's, it can be undone there.
      mounted?.editor.edit((await translate(graph)).graph ?? graph);
      mounted?.setGraph(mounted.editor.graph);
    }),
  );
  whenNear(stage, update);
  // The inspector is on show only while the cell is being edited.
  onClick(stage, ".react-flow__node", () => document.activeElement?.matches(".hinge-picker input") || context.edit());
  return {
    show(latest, editing) {
      cell = latest;
      settings.element.hidden = !editing;
      settings.show(cell);
      if (presets.length === 0 && session.choices) {
        presets.append(
          new Option(t("A preset…"), ""),
          ...(session.choices.presets ?? []).map(({ id, title }) => new Option(title, id)),
        );
      }
      const values = controls()
        .map(({ bind, value }) => `${bind} = ${value}`)
        .join(", ");
      const note = [cell.name, values && t("Set by controls: {0}", values)].filter(Boolean).join(" · ");
      if (bound.textContent !== note) bound.textContent = note;
      bound.hidden = !note;
      if (mounted && (edited || shown.source !== (cell.source ?? "") || shown.values !== note)) void update();
    },
    focus: () => (stage.querySelector<HTMLElement>("bdl-canvas") ?? presets).focus(),
    destroy: () => mounted?.destroy(),
  };
};
