import type { ReactFlowInstance } from "@xyflow/react";
import { createRoot, type Root } from "react-dom/client";
import type { BlockSpec, EngineGraph, EngineNode } from "../api.gen";
import { drawnType, fed } from "../drawing/wiring";
import type { Editor } from "../editor";
import { addBlock, freeID, moveBlocks, type Point } from "../graph";
import { t } from "../i18n";
import type { CardNode } from "./card";
import { Messages } from "./exchange";
import { Flow, fitOptions } from "./flow";
import { boxOf, cardWidth, freePlace, gap, nearest } from "./geometry";
import { arrange } from "./layout";
import { offerWires } from "./offers";
import type { Progress } from "./variance";
import type { WireEdge } from "./wire";

const nudge = 20;

/** The node editor. React lives only inside this element. */
export class CanvasElement extends HTMLElement {
  readonly messages = new Messages();
  #root: Root | undefined;
  #editor!: Editor;
  #flow: ReactFlowInstance<CardNode, WireEdge> | undefined;
  readonly #resizing = new ResizeObserver(() => this.fit());

  open(editor: Editor, monitor: Progress, scrollsPage: boolean): void {
    this.#editor = editor;
    this.#root = createRoot(this);
    this.addEventListener("pointerdown", () => this.focus({ preventScroll: true }), { capture: true });
    this.#root.render(
      <Flow
        editor={editor}
        monitor={monitor}
        messages={this.messages}
        scrollsPage={scrollsPage}
        onInit={(flow) => {
          this.#flow = flow;
          this.#resizing.observe(this);
        }}
        onLooseWire={(from, pointer, onto) => offerWires(editor, this, from, pointer, onto)}
      />,
    );
  }

  close(): void {
    this.#resizing.disconnect();
    this.#root?.unmount();
  }

  get #cards(): CardNode[] {
    return this.#flow?.getNodes() ?? [];
  }

  /** The graph with every block's place written down, so that an edit moves none of them. */
  get pinned(): EngineGraph {
    return moveBlocks(this.#editor.graph, new Map(this.#cards.map(({ id, position }) => [id, position])));
  }

  /** A height below every card. */
  get floor(): number {
    return Math.max(0, ...this.#cards.map((card) => boxOf(card).bottom + gap / 2));
  }

  /** Returns the graph with a block under a point of the screen, or else in the column of its role. */
  with(block: EngineNode, pointer?: Point): EngineGraph {
    const at = pointer && this.#flow?.screenToFlowPosition({ x: pointer.x, y: pointer.y });
    if (at) return addBlock(this.pinned, block, { x: at.x - cardWidth / 2, y: at.y - 20 });
    this.fit();
    return addBlock(this.pinned, block, freePlace(this.#editor.specs.get(block.type)?.role ?? "data", this.#cards));
  }

  /** Adds a block named for its role, as in the presets. */
  add(spec: BlockSpec, pointer?: Point): void {
    if (spec.name === drawnType) this.addDrawn({ id: "", type: drawnType }, pointer);
    else this.#editor.grow(this.with({ id: freeID(this.#editor.graph, spec.role), type: spec.name }, pointer));
  }

  /** Adds a drawn block, wired to its data. An empty one asks to be opened. */
  addDrawn(block: EngineNode, pointer?: Point): void {
    const id = freeID(this.#editor.graph, "task");
    this.#editor.grow(fed(this.with({ ...block, id }, pointer), id));
    this.#editor.select([id]);
    // The card has its full size once the checker has listed its variables.
    void this.#editor.attempt(t("The model could not be checked"), this.#editor.check).then(() => this.fitResized());
    if (!block.drawing) this.dispatchEvent(new Event("draw"));
  }

  /** Brings every block into view, once the edit in hand has been drawn. */
  fit(): void {
    requestAnimationFrame(() => {
      if (this.#editor.graph.blocks?.length && this.offsetWidth > 0) void this.#flow?.fitView(fitOptions);
    });
  }

  /** Fits the view to a card that is changing size, which is known two frames later. */
  fitResized(): void {
    requestAnimationFrame(() => requestAnimationFrame(() => this.fit()));
  }

  zoom(direction: "zoomIn" | "zoomOut"): void {
    void this.#flow?.[direction]();
  }

  arrange(): void {
    const { graph, specs } = this.#editor;
    const sizes = new Map(
      this.#cards.map((card) => [card.id, { width: cardWidth, height: boxOf(card).bottom - card.position.y }]),
    );
    this.#editor.edit(moveBlocks(graph, arrange(graph, specs, sizes)));
    this.fit();
  }

  /** Selects the next block in a direction, alone or as well. */
  step(direction: Point, extend: boolean): void {
    const { selection, checked } = this.#editor;
    const from = this.#cards.find(({ id }) => id === [...selection].at(-1));
    const next = from ? nearest(from, direction, this.#cards, (card) => card.position) : this.#cards[0];
    if (!next) return;
    this.#editor.select([...(extend ? selection : [])].filter((id) => id !== next.id).concat(next.id));
    const problems = (checked.problems ?? []).filter(({ block }) => block === next.id).map(({ what }) => what);
    this.#editor.announce([next.ariaLabel, ...problems].join(". "));
    this.#reveal(next);
  }

  /** Moves the selected blocks. Moves in a row are undone together. */
  move({ x, y }: Point): void {
    const moved = this.#cards.filter(({ id }) => this.#editor.selection.has(id));
    if (moved.length === 0) return;
    // The cards may not show the last move yet, so the graph's own places come first.
    const places = moved.map(({ id, position }) => {
      const [left = position.x, top = position.y] =
        this.#editor.graph.blocks?.find((block) => block.id === id)?.at ?? [];
      return [id, { x: left + nudge * x, y: top + nudge * y }] as const;
    });
    this.#editor.edit(moveBlocks(this.pinned, new Map(places)), "places");
    this.#editor.announce(t("Moved to {0}, {1}", places[0]?.[1].x ?? 0, places[0]?.[1].y ?? 0));
  }

  #reveal(card: CardNode): void {
    if (!this.#flow) return;
    const { left, top, right, bottom } = boxOf(card);
    const [x, y, view] = [(left + right) / 2, (top + bottom) / 2, this.getBoundingClientRect()];
    const middle = this.#flow.flowToScreenPosition({ x, y });
    if (middle.x > view.left && middle.x < view.right && middle.y > view.top && middle.y < view.bottom) return;
    void this.#flow.setCenter(x, y, { zoom: this.#flow.getZoom() });
  }
}

customElements.define("bdl-canvas", CanvasElement);
