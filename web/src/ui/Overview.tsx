// The whole of a large board as dots, and the way to any part of it.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Square } from "../../pkg/queenc_web.js";
import { NumberField } from "./controls.tsx";

export type Dots = Record<"blocked" | "queens" | "pins" | "faults", Square[]>;

export function paint(canvas: HTMLCanvasElement, n: number, dots: Dots) {
  const context = canvas.getContext("2d");
  if (!context) return;
  context.fillStyle = "#f1e7d4";
  context.fillRect(0, 0, canvas.width, canvas.width);
  const scale = canvas.width / n;
  const layers = [
    [dots.blocked, "#b3ab9c", 1],
    [dots.queens, "#22262e", 3],
    [dots.pins, "#1c56b8", 6],
    [dots.faults, "#b3261e", 14],
  ] as const;
  for (const [squares, colour, least] of layers) {
    const size = Math.max(scale, squares.length > 2000 ? 1 : least);
    context.fillStyle = colour;
    for (const [row, col] of squares) {
      context.fillRect((col - 0.5) * scale - size / 2, (row - 0.5) * scale - size / 2, size, size);
    }
  }
}

interface Props {
  n: number;
  dots: Dots;
  window: { top: number; left: number; side: number };
  cursor: Square;
  onGo: (square: Square) => void;
}

export function Overview({ n, dots, window: { top, left, side }, cursor: [row, col], onGo }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (canvas.current) paint(canvas.current, n, dots);
  }, [n, dots]);
  const share = (length: number) => `${(100 * length) / n}%`;
  return (
    <div class="overview">
      <div class="map">
        <canvas
          ref={canvas}
          width={600}
          height={600}
          role="img"
          aria-label="The whole board, with a dot for each queen"
          onClick={({ offsetX, offsetY, currentTarget: { clientWidth } }) => {
            const at = (offset: number) => Math.max(1, Math.min(n, Math.ceil((offset / clientWidth) * n)));
            onGo([at(offsetY), at(offsetX)]);
          }}
        />
        <i style={{ top: share(top - 1), left: share(left - 1), width: share(side), height: share(side) }} />
      </div>
      <div class="stack">
        <p>The whole board. Click it to move the frame, which the squares show.</p>
        <NumberField label="Row" value={row} range={[1, n]} onChange={(to) => onGo([to, col])} />
        <NumberField label="Column" value={col} range={[1, n]} onChange={(to) => onGo([row, to])} />
      </div>
    </div>
  );
}
