// Edits of the position, and how it looks before anything is known of it.
import type { Diagonal, Line, Parts, Position, Square } from "../../pkg/queenc_web.js";
import { among, type Press, without } from "../ui/Grid.tsx";
import type { Kind } from "../ui/Piece.tsx";

export const empty = (n: number): Position => ({ n, pins: [], blocked: [], diagonals: [], maximize: false });

export function resized(position: Position, n: number): Position {
  const fits = (square: Square) => Math.max(...square) <= n;
  return { ...position, n, pins: position.pins.filter(fits), blocked: position.blocked.filter(fits), diagonals: [] };
}

/** Two lists of squares after a press: the one that it names gains the square or loses it, and the other loses it. */
export function toggled([queens, blocks]: [Square[], Square[]], square: Square, press: Press): [Square[], Square[]] {
  const after = (list: Square[], isNamed: boolean) =>
    isNamed && !among(list)(square) ? [...list, square] : without(list, square);
  return [after(queens, press === "queen"), after(blocks, press === "block")];
}

export function lifted(position: Position, parts: Parts): Position {
  const [isPin, isBlock] = [among(parts.pins), among(parts.blocked)];
  const diagonals = new Set(parts.diagonals.map((diagonal) => JSON.stringify(diagonal)));
  return {
    ...position,
    pins: position.pins.filter((square) => !isPin(square)),
    blocked: position.blocked.filter((square) => !isBlock(square)),
    diagonals: position.diagonals.filter((diagonal) => !diagonals.has(JSON.stringify(diagonal))),
  };
}

export const isOnDiagonal = ([row, col]: Square, diagonal: Diagonal) =>
  "sum" in diagonal ? row + col === diagonal.sum : row - col === diagonal.difference;

export const isOnLine = (square: Square, line: Line) =>
  "row" in line
    ? square[0] === line.row
    : "column" in line
      ? square[1] === line.column
      : isOnDiagonal(square, line.diagonal);

export function givens({ pins, blocked, diagonals }: Position): (square: Square) => Kind | undefined {
  const [isPin, isBlock] = [among(pins), among(blocked)];
  return (square) => {
    if (isPin(square)) return "pin";
    return isBlock(square) || diagonals.some((diagonal) => isOnDiagonal(square, diagonal)) ? "blocked" : undefined;
  };
}
