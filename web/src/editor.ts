import type {
  BlockPort,
  BlockSpec,
  Check,
  Checked,
  CheckWire,
  EngineGraph,
  EngineNode,
  EngineWire,
  RefusalError,
  Verdict,
} from "./api.gen";
import { breaksLock, lockedRefusal } from "./class/locks";
import { addWire, remove, setParam, wireID } from "./graph";
import { json, oneAtATime } from "./http";
import { t } from "./i18n";
import { attempt, dismissNotice, showRefusal } from "./notice";
import { Observable } from "./observable";

const undoLimit = 200;

/** Where an editor's refusals appear. */
export type Notices = { show(heading: string, refusal: RefusalError): void; dismiss(): void };

type Opening = { blocks: BlockSpec[] | null; document: { graph: EngineGraph }; checked: Checked };

/** The model on the canvas: its graph, selection and history, and what the checker last said. */
export class Editor extends Observable {
  readonly specs: ReadonlyMap<string, BlockSpec>;
  graph: EngineGraph;
  checked: Checked;
  /** The ids of the selected blocks and wires. */
  selection: ReadonlySet<string> = new Set();
  /** The ids of the blocks that show their variables in full. */
  unfolded: ReadonlySet<string> = new Set();
  /** The roles that the chosen data has, where the page offers a choice. */
  dataRoles: readonly string[] = [];
  /** What just happened, for screen readers. */
  announcement = "";

  #past: EngineGraph[] = [];
  #future: EngineGraph[] = [];
  #typingIn = "";
  #lastChecked: Check;

  constructor(
    boot: Opening,
    readonly notices: Notices = { show: showRefusal, dismiss: dismissNotice },
  ) {
    super();
    this.specs = new Map(boot.blocks?.map((spec) => [spec.name, spec]));
    this.graph = boot.document.graph;
    this.checked = boot.checked;
    this.#lastChecked = { graph: this.graph };
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** The first selected block, which the inspector shows. */
  get current(): EngineNode | undefined {
    return this.graph.blocks?.find((block) => this.selection.has(block.id));
  }

  /** A block's title in the reader's language. */
  titleOf({ type, drawing }: Pick<EngineNode, "type" | "drawing">): string {
    return t(drawing?.title ?? this.specs.get(type)?.title ?? type);
  }

  offerRoles(roles: string[]): void {
    this.dataRoles = roles;
    this.changed();
  }

  /** A drawn block's inputs follow from its drawing. */
  inputsOf({ id, type }: EngineNode): BlockPort[] {
    return (this.checked.drawings?.[id] ?? this.specs.get(type))?.inputs ?? [];
  }

  /** Attempts work, with any refusal among this editor's notices. */
  attempt(heading: string, work: () => Promise<unknown>): Promise<void> {
    return attempt(heading, work, this.notices.show);
  }

  announce(text: string): void {
    this.announcement = text;
    this.changed();
  }

  /** Brings `checked` up to date. An answer about an older graph is dropped, so that it cannot undo typing. */
  readonly check = oneAtATime(async () => {
    const asked = this.#question();
    const same = (other: Check) => other.graph === asked.graph && other.selected === asked.selected;
    if (same(this.#lastChecked)) return;
    const checked = await json<Checked>("POST", "/api/check", asked);
    if (!same(this.#question())) return;
    [this.checked, this.#lastChecked] = [checked, asked];
    this.changed();
  });

  #question(): Check {
    return { graph: this.graph, selected: this.current?.id };
  }

  #refresh(): void {
    this.changed();
    void this.attempt(t("The model could not be checked"), this.check);
  }

  /** Makes an edit. Edits in a row that name the same field are undone together. */
  edit(graph: EngineGraph, field = ""): void {
    if (breaksLock(this.graph, graph)) {
      this.notices.show(t("That did not work"), lockedRefusal());
      return;
    }
    if (!field || field !== this.#typingIn) this.#past = [...this.#past.slice(1 - undoLimit), this.graph];
    [this.#future, this.#typingIn] = [[], field];
    this.notices.dismiss();
    this.amend(graph);
  }

  /** Replaces the graph without a step of history. What is gone from it leaves the selection. */
  amend(graph: EngineGraph): void {
    const present = new Set([...(graph.blocks ?? []).map(({ id }) => id), ...(graph.wires ?? []).map(wireID)]);
    [this.graph, this.selection] = [graph, new Set([...this.selection].filter((id) => present.has(id)))];
    this.#refresh();
  }

  undo(): void {
    this.#travel(this.#past, this.#future);
  }

  redo(): void {
    this.#travel(this.#future, this.#past);
  }

  #travel(from: EngineGraph[], to: EngineGraph[]): void {
    const graph = from.pop();
    if (!graph) return;
    to.push(this.graph);
    this.#typingIn = "";
    this.amend(graph);
  }

  select(ids: Iterable<string>): void {
    [this.selection, this.#typingIn] = [new Set(ids), ""];
    this.#refresh();
  }

  /** Makes an edit that brings new blocks, and selects them. */
  grow(graph: EngineGraph): void {
    const added = (graph.blocks ?? []).filter(({ id }) => !this.graph.blocks?.some((old) => old.id === id));
    this.selection = new Set(added.map(({ id }) => id));
    this.announcement = t("Added {0}", [...this.selection].join(", "));
    this.edit(graph);
  }

  /** Unfolds the blocks, or folds them if all are unfolded. */
  unfold(ids: ReadonlySet<string>): void {
    const others = [...this.unfolded].filter((id) => !ids.has(id));
    this.unfolded = new Set([...ids].every((id) => this.unfolded.has(id)) ? others : [...others, ...ids]);
    this.changed();
  }

  remove(ids: ReadonlySet<string>): void {
    if (ids.size === 0) return;
    this.announcement = t("Deleted {0}", [...ids].join(", "));
    this.edit(remove(this.graph, ids));
  }

  set(id: string, name: string, text: string | undefined, typed = false): void {
    this.edit(setParam(this.graph, id, name, text), typed ? `${id}.${name}` : "");
  }

  /** Adds a wire, unless the checker refuses it. */
  connect(wire: EngineWire): Promise<void> {
    return this.attempt(t("The wire could not be checked"), async () => {
      const { refusal } = await json<Verdict>("POST", "/api/check/wire", {
        graph: this.graph,
        wire,
      } satisfies CheckWire);
      if (refusal) this.notices.show(t("That wire does not fit"), { ...refusal, where: "" });
      else this.edit(addWire(this.graph, wire));
    });
  }
}
