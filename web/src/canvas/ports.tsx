import { Handle, Position, useUpdateNodeInternals } from "@xyflow/react";
import { useEffect, useRef, useState, useSyncExternalStore } from "react";
import type { BlockPort } from "../api.gen";
import { t } from "../i18n";
import type { CardData } from "./card";
import type { CanvasElement } from "./element";

/** A card's ports. Outputs that are unwired, and read a role that the chosen data lacks, are a click away. */
export function Ports({ block, spec, editor }: CardData) {
  const roles = useSyncExternalStore(editor.subscribe, () => editor.dataRoles);
  const [showsAll, setShowsAll] = useState(false);
  const [inputs, all] = [editor.inputsOf(block), spec?.outputs ?? []];
  const useful = all.filter(
    ({ name, reads }) =>
      !reads || roles.includes(reads) || editor.graph.wires?.some(({ from }) => from === `${block.id}.${name}`),
  );
  const spare = useful.length > 0 ? all.length - useful.length : 0;
  const outputs = spare > 0 && !showsAll ? useful : all;

  // React Flow finds a card's ports again by itself only when the card changes size.
  const remeasure = useUpdateNodeInternals();
  const names = [...inputs, ...outputs].map(({ name }) => name).join();
  const measured = useRef(names);
  useEffect(() => {
    if (names !== measured.current) remeasure(block.id);
    measured.current = names;
  }, [names, block.id, remeasure]);

  return (
    <div className="ports">
      <Column ports={inputs} type="target" />
      {spare > 0 && (
        <button
          type="button"
          className="link spare nodrag"
          tabIndex={-1}
          aria-expanded={showsAll}
          onClick={({ currentTarget }) => {
            setShowsAll(!showsAll);
            currentTarget.closest<CanvasElement>("bdl-canvas")?.fitResized();
          }}
        >
          {showsAll ? t("Fewer") : t("{0} more", spare)}
        </button>
      )}
      <Column ports={outputs} type="source" />
    </div>
  );
}

function Column({ ports, type }: { ports: BlockPort[]; type: "source" | "target" }) {
  return (
    <ul className={type}>
      {ports.map((port) => (
        <li key={port.name} title={t(port.help)}>
          {port.name}
          <Handle
            id={port.name}
            type={type}
            position={type === "target" ? Position.Left : Position.Right}
            className={`port-${port.kind}`}
          />
        </li>
      ))}
    </ul>
  );
}
