// A board to look at and to click. What each square shows is the caller's to say.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Square } from "../../pkg/queenc_web.js";
import { type Dots, Overview } from "./Overview.tsx";
import { type Look, Piece, described, regionLetter } from "./Piece.tsx";

/** A larger board is seen through a window of fewer rows. */
const WHOLE = 32;
const WINDOW = 12;

export type Press = "main" | "queen" | "block" | "clear";

interface Props {
  n: number;
  look: (square: Square) => Look;
  /** For the overview of a large board. */
  dots?: Dots;
  attacks?: [Square, Square][] | undefined;
  busy?: boolean;
  help: string;
  onPress: (square: Square, press: Press) => void;
  onPoint?: (square: Square | null) => void;
}

const PRESSES: Record<string, Press> = {
  Enter: "main",
  " ": "main",
  q: "queen",
  x: "block",
  Delete: "clear",
  Backspace: "clear",
};

export const isSame = (a: Square, b: Square) => a[0] === b[0] && a[1] === b[1];

export const without = (squares: Square[], square: Square) => squares.filter((other) => !isSame(other, square));

/** A quick test of whether a square is one of these. */
export function among(squares: Square[] | null | undefined): (square: Square) => boolean {
  const key = ([row, col]: Square) => row * 2 ** 20 + col;
  const keys = new Set(squares?.map(key));
  return (square) => keys.has(key(square));
}

const clamped = (value: number, least: number, most: number) => Math.max(least, Math.min(most, value));

export function Grid({ n, look, dots, attacks = [], busy = false, help, onPress, onPoint }: Props) {
  const side = n > WHOLE ? WINDOW : n;
  const [view, setView] = useState<{ cursor: Square; corner: Square }>({ cursor: [1, 1], corner: [1, 1] });
  const cursor = view.cursor.map((at) => Math.min(at, n)) as Square;
  const framed = (corner: number, at: number) => clamped(clamped(corner, at - side + 1, at), 1, n - side + 1);
  const [top, left] = [framed(view.corner[0], cursor[0]), framed(view.corner[1], cursor[1])];
  const from = (first: number) => Array.from({ length: side }, (_, at) => first + at);

  const grid = useRef<HTMLDivElement>(null);
  const isSteered = useRef(false);
  useLayoutEffect(() => {
    if (isSteered.current) grid.current?.querySelector<HTMLElement>("[tabindex='0']")?.focus();
    isSteered.current = false;
  });

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [row, col] = cursor;
    const targets: Record<string, Square> = {
      ArrowUp: [row - 1, col],
      ArrowDown: [row + 1, col],
      ArrowLeft: [row, col - 1],
      ArrowRight: [row, col + 1],
      Home: [row, 1],
      End: [row, n],
      PageUp: [row - side, col],
      PageDown: [row + side, col],
    };
    const [target, press] = [targets[event.key], PRESSES[event.key] ?? PRESSES[event.key.toLowerCase()]];
    if (target ?? press) event.preventDefault();
    if (press) onPress(cursor, press);
    if (!target) return;
    isSteered.current = true;
    setView({ cursor: target.map((at) => clamped(at, 1, n)) as Square, corner: [top, left] });
  }

  function cell(square: Square) {
    const [row, col] = square;
    const shown = look(square);
    const { region } = shown;
    const isWall = (next: Square) =>
      region !== undefined && next.every((at) => at >= 1) && look(next).region !== region;
    const [above, beside] = [isWall([row - 1, col]), isWall([row, col - 1])];
    const classes = [
      "square",
      region ? `region-${(region - 1) % 13}` : (n - row + col) % 2 ? "dark" : "light",
      above && "wall-above",
      beside && "wall-beside",
      shown.light && `light-${shown.light}`,
    ];
    return (
      <div
        key={col}
        role="gridcell"
        class={classes.filter(Boolean).join(" ")}
        aria-colindex={col}
        aria-label={described(square, shown)}
        tabIndex={isSame(square, cursor) ? 0 : -1}
        onClick={(event) => onPress(square, event.shiftKey ? "block" : "main")}
        onContextMenu={(event) => {
          event.preventDefault();
          onPress(square, "block");
        }}
        onPointerEnter={() => onPoint?.(square)}
        onFocus={() => {
          if (!isSame(square, cursor)) setView({ cursor: square, corner: [top, left] });
          onPoint?.(square);
        }}
      >
        {region && <b aria-hidden="true">{regionLetter(region)}</b>}
        <Piece look={shown} />
      </div>
    );
  }

  const centre = ([row, col]: Square) => `${col - left + 0.5} ${row - top + 0.5}`;
  const labels = (first: number) => from(first).map((at) => <span>{side > 20 && at % 2 === 0 ? "" : at}</span>);
  return (
    <>
      <div class={n > 999 ? "board vast" : "board"} style={{ "--side": side }}>
        <div class="columns" aria-hidden="true">
          {labels(left)}
        </div>
        <div class="rows" aria-hidden="true">
          {labels(top)}
        </div>
        <div
          ref={grid}
          role="grid"
          aria-label={`Board of ${n} by ${n}`}
          aria-describedby="grid-help"
          aria-rowcount={n}
          aria-colcount={n}
          data-busy={busy}
          onKeyDown={onKeyDown}
          onPointerLeave={() => onPoint?.(null)}
          onFocusOut={() => onPoint?.(null)}
        >
          {from(top).map((row) => (
            <div key={row} role="row" aria-rowindex={row}>
              {from(left).map((col) => cell([row, col]))}
            </div>
          ))}
        </div>
        <svg class="attacks" viewBox={`0 0 ${side} ${side}`} aria-hidden="true">
          <path d={attacks.map(([a, b]) => `M${centre(a)}L${centre(b)}`).join("")} />
        </svg>
      </div>
      <p id="grid-help" class="help">
        {help}
      </p>
      {side < n && dots && (
        <Overview
          n={n}
          dots={dots}
          window={{ top, left, side }}
          cursor={cursor}
          onGo={(square) => setView({ cursor: square, corner: [square[0] - side / 2, square[1] - side / 2] })}
        />
      )}
    </>
  );
}
