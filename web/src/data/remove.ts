import { go } from "../address";
import { button, el, onClick } from "../dom";
import { request } from "../http";
import { t } from "../i18n";
import { attempt } from "../notice";
import { dataPath, showDialog } from "./parts";

/** Lets each button with data-remove delete that data set, after saying what becomes of its runs. */
export function connectRemoving(): void {
  onClick(document.body, "[data-remove]", ({ dataset }) => {
    const name = dataset.remove ?? "";
    const remove = () =>
      attempt(t("The data set was not deleted"), async () => {
        dialog.close();
        await request("DELETE", `/api${dataPath(name)}`);
        go("/data");
      });
    const dialog = showDialog(
      "remove-data",
      t("Delete {0}?", name),
      el(
        "p",
        "",
        t(
          "Runs and comparisons made from it keep their own copy of its rows, and still open and resume. To train anew, or to run a notebook that names it, you would have to import the files again.",
        ),
      ),
      el(
        "footer",
        "",
        button(t("Cancel"), "", () => dialog.close()),
        button(t("Delete"), "danger", remove),
      ),
    );
  });
}
