// What a square can show: each has a shape of its own and words, so that none rests on its colour.
import type { Square } from "../../pkg/queenc_web.js";

const WORDS = {
  pin: "pinned queen",
  given: "given queen",
  queen: "queen",
  always: "a queen in every solution",
  sometimes: "a queen in some solutions",
  never: "a queen in no solution",
  tried: "queen of the argument",
  attacked: "attacked",
  blocked: "blocked",
  crossed: "crossed out",
};

export type Kind = keyof typeof WORDS;

export interface Look {
  kind?: Kind | undefined;
  /** The turn of a queen that is tried. */
  turn?: number;
  fault?: boolean;
  light?: "strong" | "soft" | "empty" | undefined;
  region?: number | undefined;
}

export const regionLetter = (region: number) => String.fromCharCode(64 + region);

export function described([row, col]: Square, { kind, turn, fault, light, region }: Look): string {
  const words = [
    `row ${row}, column ${col}`,
    region && `region ${regionLetter(region)}`,
    kind && WORDS[kind],
    turn && `number ${turn}`,
    fault && "in conflict",
    light === "strong" && "highlighted",
    light === "empty" && "in the line that is left empty",
  ];
  return words.filter(Boolean).join(", ");
}

const dot = (x: number, y: number) => `M${x - 2.6} ${y}a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0`;
const QUEEN =
  "M18.5 42 12 21 21.5 32 20.5 15.5 27 30 30 13 33 30 39.5 15.5 38.5 32 48 21 41.5 42ZM18.5 45h23a2.5 2.5 0 0 1 0 5h-23a2.5 2.5 0 0 1 0-5Z" +
  [dot(11.5, 19.5), dot(20.3, 14), dot(30, 11.5), dot(39.7, 14), dot(48.5, 19.5)].join("");
const cross = (reach: number) =>
  `M${30 - reach} ${30 - reach}l${2 * reach} ${2 * reach}m0-${2 * reach}l-${2 * reach} ${2 * reach}`;

export function Piece({ look: { kind, turn, fault } }: { look: Look }) {
  if (!kind && !fault) return null;
  const isQueen = kind === "pin" || kind === "given" || kind === "queen" || kind === "always" || kind === "tried";
  return (
    <svg class={`piece ${kind ?? ""}`} viewBox="0 0 60 60" aria-hidden="true">
      {kind === "blocked" && <rect width="60" height="60" />}
      {(kind === "pin" || kind === "given") && !fault && <rect x="3" y="3" width="54" height="54" rx="9" />}
      {fault && <circle class="fault" cx="30" cy="30" r="26" />}
      {isQueen && <path class="crown" d={QUEEN} />}
      {kind === "sometimes" && <circle cx="30" cy="30" r="7.5" />}
      {(kind === "never" || kind === "attacked") && <path class="cross" d={cross(5)} />}
      {(kind === "blocked" || kind === "crossed") && <path class="cross" d={cross(10)} />}
      {turn && (
        <text x="30" y="41.5">
          {turn}
        </text>
      )}
    </svg>
  );
}

const OTHER_KEYS = { fault: "in conflict", empty: "line left empty" };

export function Legend({ kinds }: { kinds: (Kind | keyof typeof OTHER_KEYS)[] }) {
  return (
    <ul class="legend" aria-label="Key">
      {kinds.map((kind) => (
        <li>
          <span class={kind === "empty" ? "square light light-empty" : "square light"}>
            {kind !== "empty" && <Piece look={kind === "fault" ? { fault: true } : { kind }} />}
          </span>
          {{ ...WORDS, ...OTHER_KEYS }[kind]}
        </li>
      ))}
    </ul>
  );
}
