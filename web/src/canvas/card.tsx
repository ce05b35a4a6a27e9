import type { Node, NodeProps } from "@xyflow/react";
import type { BlockSpec, EngineNode, EngineProblem } from "../api.gen";
import { drawnType } from "../drawing/wiring";
import type { Editor } from "../editor";
import { sentence } from "../format";
import { t } from "../i18n";
import { HingePicker } from "./hinge";
import { Ports } from "./ports";
import { Variables } from "./variables";
import type { Progress } from "./variance";

export type CardData = {
  block: EngineNode;
  /** Missing for a type of block that this program does not have. */
  spec: BlockSpec | undefined;
  problems: EngineProblem[];
  editor: Editor;
  monitor: Progress;
};

export type CardNode = Node<CardData, "card">;

/** A block on the canvas: its name, variables, ports and first problem. */
export function Card({ data }: NodeProps<CardNode>) {
  const { block, spec, problems } = data;
  const [problem] = problems;
  return (
    <div className={`card role-${spec?.role ?? "data"}${problem ? " faulty" : ""}`}>
      <header>
        <strong>{data.editor.titleOf(block)}</strong>
        {block.id !== spec?.role && <small>{block.id}</small>}
      </header>
      {spec?.role === "hinge" && <HingePicker {...data} spec={spec} />}
      <Variables {...data} />
      {block.type === drawnType && (
        <button type="button" className="open-drawing nodrag" tabIndex={-1} data-command="draw">
          {t("Open the drawing")}
        </button>
      )}
      <Ports {...data} />
      {problem && (
        <p className="card-problem" title={sentence(problem.fix)}>
          {(problem.param ?? problem.variable) && `${problem.param ?? problem.variable}: `}
          {problem.what}
          {problems.length > 1 && ` (+${problems.length - 1})`}
        </p>
      )}
    </div>
  );
}
