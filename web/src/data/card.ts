import type { DataPreviewColumn, DataReading, DatasetsFile, DatasetsPreviewed, Import } from "../api.gen";
import { el } from "../dom";
import { faultText, refusalText } from "../format";
import { t } from "../i18n";

export const unused = "unused";

/** The uses that several columns can have at once. */
const shared = new Set(["ignore", "text", "number", "category", "value", "state", "action", "next"]);
const shownRows = 4;

type Choice = [value: string, label: string];

function select(id: string, choices: Choice[], chosen: string, choose: (value: string) => void): HTMLSelectElement {
  const options = choices.map(([value, label]) => new Option(label, value, false, value === chosen));
  const made = Object.assign(el("select", "", ...options), { id });
  made.addEventListener("change", () => choose(made.value));
  return made;
}

const translated = (values: string[] | null): Choice[] => (values ?? []).map((value) => [value, t(value)]);

function encodingName(encoding: string): string {
  const names: Record<string, string> = {
    gb18030: t("Simplified Chinese (GBK, GB18030)"),
    big5: t("Traditional Chinese (Big5)"),
    shift_jis: t("Japanese (Shift JIS)"),
    "euc-jp": t("Japanese (EUC-JP)"),
    "euc-kr": t("Korean (EUC-KR)"),
    "windows-1252": t("Western European (Windows-1252)"),
    "windows-1250": t("Central European (Windows-1250)"),
    "windows-1251": t("Cyrillic (Windows-1251)"),
    macintosh: "Mac Roman",
  };
  return names[encoding] ?? encoding.toUpperCase();
}

/** One file of an import: its role, its first rows under the uses of their columns, and how it is read. */
export class FileCard {
  readonly element: HTMLElement;

  constructor(
    readonly id: string,
    readonly shown: DatasetsPreviewed,
    readonly offered: Import,
    readonly change: (file: DatasetsFile) => void,
  ) {
    const { file, preview } = shown;
    const roles: Choice[] = [...translated(offered.roles), [unused, t("not used")]];
    if (!file.role) roles.unshift(["", t("choose…")]);
    const role = select(`${id}-role`, roles, file.role, (role) =>
      change({ ...file, role, reading: { ...file.reading, columns: [] } }),
    );
    const head = el("header", "", el("b", "", file.name), el("small", "", t(preview.format)));
    this.element = Object.assign(el("section", "file-card", head), { id, ariaLabel: file.name });
    this.element.dataset.role = file.role;
    if (file.role !== unused && this.#encodingMatters) head.append(this.#encoding());
    head.append(el("label", "", t("Role"), role));
    if (file.role === unused) {
      if (preview.problem) this.element.append(el("p", "help", faultText(preview.problem)));
      return;
    }
    if (preview.needsEncoding) {
      this.element.append(
        el("p", "fault", t("This file is not UTF-8 text. Choose its encoding, and check that the rows read well.")),
      );
    } else if (preview.problem) {
      const flags = preview.problem.fix.includes("--") ? ` ${t("On this page, use the menus below.")}` : "";
      this.element.append(el("p", "fault", refusalText(preview.problem), flags));
    }
    if (preview.rows?.length) this.element.append(this.#rows());
    this.element.append(this.#reading());
  }

  /** Then its menu stands beside the role, and is not folded away. */
  get #encodingMatters(): boolean {
    return Boolean(this.shown.preview.needsEncoding || this.shown.file.reading?.encoding);
  }

  #read(reading: DataReading): void {
    this.change({ ...this.shown.file, reading: { ...this.shown.file.reading, ...reading } });
  }

  #choice(label: string, key: Exclude<keyof DataReading, "columns">, choices: Choice[]): HTMLElement {
    const chosen = this.shown.file.reading?.[key] ?? "";
    // These decide what the columns are, so earlier choices of columns cannot stand.
    const reset = key === "decimal" || key === "dates" ? {} : { columns: [] };
    const field = select(`${this.id}-${key}`, choices, chosen, (value) => this.#read({ [key]: value, ...reset }));
    return el("label", "", label, field);
  }

  #encoding(): HTMLElement {
    const choices = (this.offered.encodings ?? []).map((encoding): Choice => [encoding, encodingName(encoding)]);
    return this.#choice(t("Encoding"), "encoding", [["", "UTF-8"], ...choices]);
  }

  #reading(): HTMLElement {
    const { reading, sheets } = this.shown.preview;
    const automatic: Choice = ["", t("automatic")];
    const lines = Array.from({ length: 10 }, (_, i): Choice => [String(i + 1), t("line {0}", i + 1)]);
    const fields = el(
      "div",
      "fields",
      this.#choice(t("Separator"), "separator", [automatic, ...translated(this.offered.separators)]),
      this.#choice(t("Header"), "header", [automatic, ["none", t("no header")], ...lines]),
      this.#choice(t("Decimal mark"), "decimal", [automatic, ["point", "1.5"], ["comma", "1,5"]]),
      this.#choice(t("Dates"), "dates", [automatic, ["day-first", "31/12/2024"], ["month-first", "12/31/2024"]]),
    );
    if (!this.#encodingMatters) fields.prepend(this.#encoding());
    if (sheets?.length) {
      const names = sheets.map((sheet): Choice => [sheet, sheet]);
      fields.prepend(this.#choice(t("Sheet"), "sheet", [["", reading.sheet ?? t("automatic")], ...names]));
    }
    const details = el("details", "", el("summary", "", t("How the file is read")), fields);
    return Object.assign(details, {
      id: `${this.id}-reading`,
      open: !!this.shown.preview.problem && !this.shown.preview.needsEncoding,
    });
  }

  #rows(): HTMLElement {
    const columns = this.shown.preview.columns ?? [];
    const cell = (text: string, at: number) =>
      Object.assign(el("td", columns[at]?.use === "ignore" ? "ignored" : "", text), { title: text });
    const rows = (this.shown.preview.rows ?? [])
      .slice(0, shownRows)
      .map(({ line, cells }) => el("tr", "", el("td", "line", String(line)), ...(cells ?? []).map(cell)));
    const table = el("table", "", el("tbody", "", ...rows));
    if (columns.length > 0)
      table.prepend(el("thead", "", el("tr", "", el("td"), ...columns.map((c, at) => this.#heading(c, at)))));
    return Object.assign(el("div", "rows", table), { tabIndex: 0, role: "group", ariaLabel: t("First rows") });
  }

  /** A column that takes a use from another gives that one its own. */
  #heading(column: DataPreviewColumn, at: number): HTMLElement {
    const field = select(`${this.id}-column-${at}`, translated(this.shown.uses), column.use, (use) => {
      const holder = shared.has(use) ? undefined : this.shown.preview.columns?.find((other) => other.use === use);
      const changed = [{ column: column.key, use }, ...(holder ? [{ column: holder.key, use: column.use }] : [])];
      const earlier = this.shown.file.reading?.columns ?? [];
      this.#read({ columns: [...earlier.filter((old) => !changed.some((c) => c.column === old.column)), ...changed] });
    });
    return Object.assign(el("th", "", el("label", "", el("span", "", column.name), field)), { scope: "col" });
  }
}
