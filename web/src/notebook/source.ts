import type { CellState } from "../api.gen";
import { type Code, type CodeOptions, openCode } from "../code";
import { el, whenNear } from "../dom";
import { t } from "../i18n";
import { type BodyMaker, type Context, showProse, whenChanged } from "./body";

/** A cell's source: plain text at first, and an editor once it is near the screen or asked for. */
export class Source {
  readonly #standIn = el("pre");
  readonly element = el("div", "cell-source", this.#standIn);
  readonly #open: () => Promise<Code>;
  readonly #marking = whenChanged();
  #opening: Promise<Code> | undefined;
  #code: Code | undefined;
  #text = "";
  #state: CellState | undefined;

  constructor(context: Context, options: Omit<CodeOptions, "text">) {
    // Wrapped prose has rows that are not lines, so only its very ends lead out.
    const inside = options.language === "markdown" ? /./s : /\n/;
    const keys: CodeOptions["keys"] = {
      ArrowUp: ({ text, cursor }) => !inside.test(text.slice(0, cursor)) && context.leave(-1),
      ArrowDown: ({ text, cursor }) => !inside.test(text.slice(cursor)) && context.leave(1),
    };
    const onChange = (source: string) => context.change({ source }, true);
    const open = async () => {
      this.#code = await openCode(this.element, { ...options, keys, onChange, text: this.#text });
      this.#standIn.remove();
      this.show(this.#text, this.#state);
      return this.#code;
    };
    this.#open = () => {
      this.#opening ??= open();
      return this.#opening;
    };
    whenNear(this.element, this.#open);
  }

  get cursor(): number | undefined {
    return this.#code?.cursor;
  }

  show(text = "", state?: CellState): void {
    [this.#text, this.#state] = [text, state];
    if (!this.#code) {
      if (this.#standIn.textContent !== text) this.#standIn.textContent = text;
      return;
    }
    this.#code.setText(text);
    const problems = state?.line ? [{ line: state.line, message: state.message ?? "" }] : [];
    this.#marking(problems, () => this.#code?.setProblems(problems));
  }

  focus(line?: number): void {
    if (this.#code) this.#code.focus(line);
    else void this.#open().then((code) => code.focus(line));
  }

  destroy(): void {
    void this.#opening?.then((code) => code.destroy());
  }
}

function bodyOf(source: Source, show: ReturnType<BodyMaker>["show"]): ReturnType<BodyMaker> {
  return {
    show,
    focus: (line) => source.focus(line),
    destroy: () => source.destroy(),
    get cursor() {
      return source.cursor;
    },
  };
}

export const codeBody: BodyMaker = (host, context) => {
  const source = new Source(context, {
    language: "python",
    label: t("Code"),
    lineNumbers: true,
    placeholder: t("Starlark, a dialect of Python. Shift+Enter runs it."),
    ...context.session.assistance,
  });
  host.append(source.element);
  return bodyOf(source, (cell, _, state) => source.show(cell.source, state));
};

/** The rendered text stays below the editor, as its preview. */
export const markdownBody: BodyMaker = (host, context) => {
  const placeholder = t("Markdown, with maths between dollar signs");
  const source = new Source(context, { language: "markdown", label: t("Text"), placeholder });
  const text = el("div", "writing");
  text.dataset.hint = t("Double-click to write");
  host.append(source.element, text);
  return bodyOf(source, (cell, editing) => {
    source.element.toggleAttribute("hidden", !editing);
    if (editing) source.show(cell.source);
    showProse(text, cell.source, context.session);
  });
};
