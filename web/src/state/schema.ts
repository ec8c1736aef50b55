// What a link can hold. Links are stored files: a change here that an earlier link does not fit needs a new VERSION.
import * as v from "valibot";

export const VERSION = 1;
export const LARGEST_BOARD = 100_000;
export const LARGEST_PUZZLE = 26;

const whole = (least: number, most: number) => v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
const index = whole(1, LARGEST_BOARD);
const squares = v.array(v.tuple([index, index]));
const offset = whole(-2 * LARGEST_BOARD, 2 * LARGEST_BOARD);
const file = { name: v.string(), text: v.string() };

export const PARTS = {
  board: v.object({
    n: index,
    pins: squares,
    blocked: squares,
    diagonals: v.array(v.union([v.object({ sum: offset }), v.object({ difference: offset })])),
    maximize: v.boolean(),
  }),
  /** The number of the solution that is shown, or 0 for the marks. */
  step: whole(0, 1e9),
  encoding: v.object({ format: v.picklist(["dimacs", "lp"]), amo: v.string(), presolve: v.boolean() }),
  answer: v.string(),
  cnf: v.nullable(v.object({ ...file, numbering: v.nullable(v.picklist(["row", "column"])) })),
  game: v.nullable(
    v.object({
      riddle: v.object({
        n: whole(1, LARGEST_PUZZLE),
        given: squares,
        regions: v.nullable(v.array(v.array(whole(1, LARGEST_PUZZLE)))),
      }),
      queens: squares,
      crossed: squares,
    }),
  ),
  model: v.nullable(v.object({ name: v.string(), source: v.string(), values: v.string(), solver: v.string() })),
  data: v.array(v.object({ ...file, parameter: v.string() })),
};

export type Parts = { [Name in keyof typeof PARTS]: v.InferOutput<(typeof PARTS)[Name]> };

/** A link holds what its tab shows, and gives away nothing of the others. */
export const TABS = {
  board: ["board", "step"],
  formula: ["board", "encoding", "answer", "cnf"],
  puzzle: ["game"],
  models: ["model", "data"],
} as const;

export type Tab = keyof typeof TABS;
