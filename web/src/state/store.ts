// All that the user has made. Values are replaced, never changed.
import { batch, type Signal, signal } from "@preact/signals";
import type { Finding } from "../../pkg/queenc_web.js";
import type { Parts, Tab } from "./schema.ts";

interface Trail<T> {
  past: T[];
  future: T[];
}

interface Session extends Parts {
  boardTrail: Trail<Parts["board"]>;
  gameTrail: Trail<Parts["game"]>;
  /** The last result for the model and its data as they are. */
  finding: { reply: Finding; stopped: boolean } | null;
  /** With none, the system chooses. */
  theme: "light" | "dark" | null;
}

export const tab = signal<Tab>("board");

export const state: { [Name in keyof Session]: Signal<Session[Name]> } = {
  board: signal({ n: 8, pins: [], blocked: [], diagonals: [], maximize: false }),
  step: signal(0),
  encoding: signal({ format: "dimacs", amo: "pairwise", presolve: false }),
  answer: signal(""),
  cnf: signal(null),
  game: signal(null),
  model: signal(null),
  data: signal([]),
  boardTrail: signal({ past: [], future: [] }),
  gameTrail: signal({ past: [], future: [] }),
  finding: signal(null),
  theme: signal(null),
};

const REMEMBERED = 200;

/** A value with undo and redo. */
export class Timeline<T> {
  constructor(
    private readonly now: Signal<T>,
    readonly trail: Signal<Trail<T>>,
    private readonly changed?: () => void,
  ) {}

  set(next: T) {
    const past = [...this.trail.value.past.slice(-REMEMBERED), this.now.value].filter((value) => value !== null);
    this.move(next, { past, future: [] });
  }

  undo = () => {
    const { past, future } = this.trail.value;
    this.move(past.at(-1), { past: past.slice(0, -1), future: [this.now.value, ...future] });
  };

  redo = () => {
    const { past, future } = this.trail.value;
    this.move(future[0], { past: [...past, this.now.value], future: future.slice(1) });
  };

  private move(next: T | undefined, trail: Trail<T>) {
    if (next === undefined) return;
    batch(() => {
      this.now.value = next;
      this.trail.value = trail;
      this.changed?.();
    });
  }
}

export const boards = new Timeline(state.board, state.boardTrail, () => (state.step.value = 0));
export const games = new Timeline(state.game, state.gameTrail);

/** A result never outlives its model or its data. */
export function setModel(change: Partial<Pick<Parts, "model" | "data">>) {
  batch(() => {
    if (change.model !== undefined) state.model.value = change.model;
    if (change.data) state.data.value = change.data;
    state.finding.value = null;
  });
}
