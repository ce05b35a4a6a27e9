import { setAddress } from "../address";
import type { Adopted, Adoption, EngineGraph } from "../api.gen";
import { find } from "../dom";
import type { Editor } from "../editor";
import { json, oneAtATime } from "../http";
import { t } from "../i18n";
import { attempt } from "../notice";
import { dataPath } from "./parts";

/**
 * Puts a chosen data set's settings into the model, where they can be seen and
 * undone. Choosing other data straight afterwards takes them out again.
 */
export function connectData(editor: Editor): void {
  const picker = find("#data", HTMLSelectElement);
  let last: { before: EngineGraph; after: EngineGraph } | undefined;

  const adopt = oneAtATime(async () => {
    const shown = editor.graph;
    const before = last?.after === shown ? last.before : shown;
    const asked: Adoption = { graph: before };
    const { graph, adopted } = await json<Adopted>("POST", `/api${dataPath(picker.value)}/adopt`, asked);
    const after = adopted?.length ? graph : before;
    if (editor.graph !== shown || after === shown) return;
    last = { before, after };
    editor.edit(after);
  });
  const offerRoles = () => editor.offerRoles(picker.selectedOptions[0]?.dataset.roles?.split(" ") ?? []);
  offerRoles();
  picker.addEventListener("change", () => {
    offerRoles();
    setAddress({ data: picker.value, with: "" });
    void attempt(t("The data set's settings were not applied"), adopt);
  });
}
