import { useRef } from "preact/hooks";

interface SplitterProps {
  label: string;
  /** The direction of the bar itself. */
  orientation: "vertical" | "horizontal";
  /** Where the bar stands, in percent. */
  position: number;
  onMove(pixels: number): void;
}

const KEY_STEPS: Record<string, number> = { ArrowLeft: -32, ArrowUp: -32, ArrowRight: 32, ArrowDown: 32 };

export function Splitter({ label, orientation, position, onMove }: SplitterProps) {
  const last = useRef(0);
  const along = (event: PointerEvent) => (orientation === "vertical" ? event.clientX : event.clientY);
  return (
    <div
      class={`splitter ${orientation}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={Math.round(position)}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        last.current = along(event);
      }}
      onPointerMove={(event) => {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
        onMove(along(event) - last.current);
        last.current = along(event);
      }}
      onKeyDown={(event) => {
        const step = KEY_STEPS[event.key];
        if (step === undefined) return;
        event.preventDefault();
        onMove(step);
      }}
    />
  );
}
