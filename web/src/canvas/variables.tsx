import { useEffect, useRef } from "react";
import { t } from "../i18n";
import type { CardData } from "./card";
import type { CanvasElement } from "./element";

/** A block's variables: a row of circles or, unfolded, its part of the plate diagram. */
export function Variables(data: CardData) {
  const { block, spec, editor } = data;
  const own = editor.checked.variables?.filter((v) => v.block === block.id && v.kind !== "hyperparameter");
  if (!own?.length) return null;
  const unfolded = editor.unfolded.has(block.id);
  const label = unfolded ? t("Fold its variables") : t("Unfold its variables");
  return (
    <>
      <button
        type="button"
        className="tool unfold nodrag"
        tabIndex={-1}
        title={`${label} (U)`}
        aria-label={label}
        aria-expanded={unfolded}
        onClick={() => editor.unfold(new Set([block.id]))}
      >
        <svg className="icon" viewBox="0 0 16 16" aria-hidden="true">
          <path d={unfolded ? "M4.5 10 8 6.5l3.5 3.5" : "M4.5 6.5 8 10l3.5-3.5"} />
        </svg>
      </button>
      {unfolded && <Unfolded {...data} />}
      {!unfolded && spec?.role !== "hinge" && (
        <div className="variables">
          {own.map(({ id, plain, name, kind, terms }) => (
            <span
              key={id}
              className={kind === "observed" ? "variable observed" : "variable"}
              title={t(name)}
              data-variable={id}
              data-terms={terms?.join(" ")}
            >
              {plain}
            </span>
          ))}
        </div>
      )}
    </>
  );
}

function Unfolded({ block: { id }, editor, monitor }: CardData) {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const canvas = host.current?.closest<CanvasElement>("bdl-canvas");
    const refit = () => canvas?.fitResized();
    const mounted = import("../diagram/plates").then(({ PlatesElement }) => {
      const plates = new PlatesElement();
      plates.setAttribute("block", id);
      plates.addEventListener("drawn", refit, { once: true });
      host.current?.append(plates);
      if (plates.isConnected) plates.open(editor, monitor);
      return plates;
    });
    return () => void mounted.then((plates) => plates.remove()).then(refit);
  }, [id, editor, monitor]);
  return <div ref={host} />;
}
