import { address, go, remote } from "../address";
import type { DatasetsFile, Import, ImportFiles, ImportPreview, NewData, RefusalError } from "../api.gen";
import { button, composing, el } from "../dom";
import { refusalText } from "../format";
import { json, oneAtATime, Refused } from "../http";
import { t } from "../i18n";
import { FileCard, unused } from "./card";
import { pickFiles } from "./drop";
import { dataPath, showDialog } from "./parts";
import { upload } from "./upload";

let current: ImportDialog | undefined;

/** Returns the import under way, or begins one. */
export function openImport(): ImportDialog {
  current ??= new ImportDialog();
  return current;
}

/** Uploads files, shows how they would be read, and stores them as a data set. Closing it leaves nothing. */
class ImportDialog {
  readonly #begun = json<Import>("POST", "/api/imports");
  readonly #closed = new AbortController();
  readonly #uploads = el("div", "uploads");
  readonly #cards = el("div", "file-cards");
  readonly #fault = Object.assign(el("p", "fault"), { id: "import-fault", role: "alert" });
  readonly #name = Object.assign(el("input"), { id: "import-name", maxLength: 64, spellcheck: false });
  readonly #submit = Object.assign(
    button(t("Import"), "primary", () => this.#commit()),
    { id: "import-commit", disabled: true },
  );
  #path = "";
  #files: DatasetsFile[] = [];
  #settings: Record<string, string> = {};
  #named = false;
  #working = 0;
  #readable = false;
  #stored = false;

  constructor() {
    const cancel = Object.assign(
      button(t("Cancel"), "", () => dialog.close()),
      { id: "import-cancel" },
    );
    const dialog = showDialog(
      "import",
      t("Add data"),
      el(
        "p",
        "help",
        remote
          ? t("Check the role of each file and column. The files are sent to the studio's server.")
          : t("Check the role of each file and column. Nothing leaves this machine."),
      ),
      el("div", "body", this.#cards, this.#uploads),
      this.#fault,
      el(
        "footer",
        "",
        button(t("Add files…"), "", pickFiles),
        el("label", "", t("Name"), this.#name),
        cancel,
        this.#submit,
      ),
    );
    this.#name.addEventListener("input", () => {
      this.#named = this.#name.value !== "";
    });
    this.#name.addEventListener(
      "keydown",
      (event) => event.key === "Enter" && !composing(event) && this.#submit.click(),
    );
    dialog.addEventListener("close", () => this.#abandon());
    addEventListener("pagehide", () => this.#abandon(), { signal: this.#closed.signal });
  }

  add(files: File[], folders: string[]): void {
    void this.#work(async (offered) => {
      const refused = this.#refuse(offered, files, folders);
      if (refused) throw new Refused(refused);
      const outcomes = await Promise.allSettled(files.map((file) => this.#send(file)));
      for (const sent of outcomes) if (sent.status === "fulfilled") this.#take(sent.value);
      await this.#preview();
      for (const sent of outcomes) if (sent.status === "rejected") throw sent.reason;
    });
  }

  /** Starts from a stored data set, whose files the server has already. */
  reuse({ name, files, settings }: NewData): void {
    [this.#files, this.#settings, this.#name.value, this.#named] = [files ?? [], settings ?? {}, name ?? "", true];
    void this.#work(this.#preview);
  }

  #refuse({ maxFileBytes, maxFiles }: Import, files: File[], folders: string[]): RefusalError | undefined {
    const zip = t("put a collection of texts or images in one zip");
    const large = files.find(({ size }) => size > maxFileBytes);
    if (folders[0])
      return { where: folders[0], what: t("this is a folder"), fix: t("drop the files in it, or zip it first") };
    if (this.#files.length + files.length > maxFiles)
      return { where: "", what: t("an import has at most {0} files", maxFiles), fix: zip };
    return (
      large && {
        where: large.name,
        what: t("the file holds more than {0} GiB", maxFileBytes / 2 ** 30),
        fix: t("use a part of it"),
      }
    );
  }

  /** A file replaces an earlier one of its name, which is how a corrected file comes back. */
  #take(files: DatasetsFile[]): void {
    this.#files = [...this.#files.filter((old) => !files.some(({ name }) => name === old.name)), ...files];
  }

  async #send(file: File): Promise<DatasetsFile[]> {
    const stop = new AbortController();
    const bar = Object.assign(el("progress"), { value: 0, ariaLabel: file.name });
    const cancel = Object.assign(
      button(t("Cancel"), "quiet", () => stop.abort()),
      { ariaLabel: t("Cancel {0}", file.name) },
    );
    const row = el("p", "", el("b", "", file.name), bar, cancel);
    this.#uploads.append(row);
    const signal = AbortSignal.any([stop.signal, this.#closed.signal]);
    return upload(this.#path, file, signal, (share) => {
      bar.value = share;
    }).finally(() => row.remove());
  }

  readonly #preview = oneAtATime(async () => {
    if (this.#closed.signal.aborted) return;
    const [offered, asked] = [await this.#begun, this.#files];
    const { name, files } = await json<ImportPreview>("POST", `${this.#path}/preview`, {
      files: asked,
    } satisfies ImportFiles);
    if (asked !== this.#files) return;
    const shown = files ?? [];
    // Files that turn out not to be needed go last, but a card never moves under the user's hand.
    if (asked.some(({ role }) => !role))
      shown.sort((a, b) => Number(a.file.role === unused) - Number(b.file.role === unused));
    const used = shown.filter(({ file }) => file.role !== unused);
    this.#files = shown.map(({ file }) => file);
    this.#readable = used.length > 0 && used.every(({ file, preview }) => file.role && !preview.problem);
    if (!this.#named) this.#name.value = name;
    this.#show(
      shown.map((one, at) => new FileCard(`file-${at}`, one, offered, (file) => this.#change(at, file)).element),
    );
  });

  #change(at: number, file: DatasetsFile): void {
    this.#files = this.#files.map((old, i) => (i === at ? file : old));
    void this.#work(this.#preview);
  }

  /** Replaces the cards, keeping the focus, the sideways scrolling and whatever is unfolded. */
  #show(cards: HTMLElement[]): void {
    const focused = document.activeElement?.id ?? "";
    const unfolded = [...this.#cards.querySelectorAll("details[open]")].map(({ id }) => id);
    this.#cards.replaceChildren(...cards);
    for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
    document.getElementById(focused)?.focus();
  }

  #commit(): void {
    void this.#work(async () => {
      this.#submit.textContent = t("Reading…");
      const asked: NewData = { name: this.#name.value.trim(), files: this.#files, settings: this.#settings };
      const { name } = await json<{ name: string }>("POST", `${this.#path}/commit`, asked, this.#closed.signal).finally(
        () => {
          this.#submit.textContent = t("Import");
        },
      );
      this.#stored = true;
      go(dataPath(name));
    });
  }

  /** Holds Import back while work goes on, and shows why it failed if it does. */
  async #work(work: (offered: Import) => Promise<void>): Promise<void> {
    this.#fault.textContent = "";
    this.#submit.disabled = true;
    this.#working++;
    try {
      const offered = await this.#begun;
      this.#path = `/api/imports/${offered.id}`;
      await work(offered);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.#fault.textContent = refusalText(error.refusal);
    } finally {
      this.#submit.disabled = --this.#working > 0 || !this.#readable || this.#stored;
    }
  }

  #abandon(): void {
    current = undefined;
    this.#closed.abort();
    document.getElementById("import")?.remove();
    // An import that cannot be removed now is cleared away by a later one.
    if (this.#path && !this.#stored)
      void fetch(address(this.#path), { method: "DELETE", keepalive: true }).catch(() => {});
  }
}
