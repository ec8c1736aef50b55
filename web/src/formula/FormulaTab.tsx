import { useMemo, useRef, useState } from "preact/hooks";
import type { Clause, Formula, Page, Square } from "../../pkg/queenc_web.js";
import { givens } from "../board/position.ts";
import { SizeField } from "../board/SizeField.tsx";
import { useJob } from "../engine/useJob.ts";
import { state } from "../state/store.ts";
import { Action, Busy, Check, Trouble } from "../ui/controls.tsx";
import { among, Grid, isSame } from "../ui/Grid.tsx";
import type { Look } from "../ui/Piece.tsx";
import { counted, named, number } from "../ui/words.ts";
import { Clauses } from "./Clauses.tsx";
import { Marking, RoundTrip } from "./exchange.tsx";
import { Sizes } from "./Sizes.tsx";

const PAGE = 100;

export function FormulaTab() {
  const [position, encoding] = [state.board.value, state.encoding.value];
  // Clauses cannot hold an objective.
  const formula = useMemo<Formula>(
    () => ({ position, ...encoding, format: position.maximize ? "lp" : encoding.format }),
    [position, encoding],
  );
  const [pointed, point] = useState<Square | null>(null);
  const [held, hold] = useState<Square | null>(null);
  const square = [held, pointed].find((square) => square && Math.max(...square) <= position.n) ?? null;
  const filter = square && named(square);
  const [turned, turn] = useState({ formula, filter, skip: 0 });
  const skip = turned.formula === formula && turned.filter === filter ? turned.skip : 0;
  // A large formula is not listed for each square that the pointer only passes.
  const wait = position.n > 16 ? 60 : 0;
  const listing = useJob("page", () => ({ formula, square, skip, take: PAGE }), [formula, filter, skip], wait);

  // While the pointer crosses the board, the last lines of the same formula stay, under their own heading.
  const last = useRef<{ formula: Formula; page: Page; filter: string | null; skip: number }>(null);
  if (listing.reply) last.current = { formula, page: listing.reply, filter, skip };
  const shown = last.current?.formula === formula ? last.current : undefined;
  const [lit, light] = useState<Clause>();
  const clause = lit && shown?.page.clauses.includes(lit) ? lit : undefined;

  const given = useMemo(() => givens(position), [position]);
  const dots = useMemo(() => ({ ...position, queens: [], faults: clause?.squares ?? [] }), [position, clause]);
  const isStrong = among(clause?.squares ?? (square && [square]));
  const isSoft = among(clause?.around ?? (square && listing.reply?.clauses.flatMap(({ squares }) => squares)));
  const look = (at: Square): Look => ({
    kind: given(at),
    light: isStrong(at) ? "strong" : isSoft(at) ? "soft" : undefined,
  });

  const noun = formula.format === "lp" ? "row" : "clause";
  const total = shown?.page.total ?? 0;
  return (
    <>
      <div class="split triple">
        <section aria-label="Board">
          <div class="row tools">
            <SizeField />
            <Check
              checked={encoding.presolve}
              onChange={(presolve) => (state.encoding.value = { ...encoding, presolve })}
            >
              Presolve: no variable for a settled square
            </Check>
          </div>
          <Grid
            n={position.n}
            look={look}
            dots={dots}
            busy={listing.running}
            help={`Point at a square to see its ${noun}s, and click or press Enter to keep them. Queens are pinned under Board.`}
            onPress={(at) => hold(held && isSame(held, at) ? null : at)}
            onPoint={point}
          />
        </section>
        <section class="panel stack listing" aria-label="The formula">
          <div class="row">
            <h2>
              {shown ? counted(total, noun) + (shown.filter ? ` with square ${shown.filter}` : "") : "The formula"}
            </h2>
            {held && <Action onClick={() => hold(null)}>Show all</Action>}
          </div>
          <Trouble failure={listing.failure} />
          <Busy work={listing} />
          {shown && <Clauses clauses={shown.page.clauses} areLit={!!shown.filter} lit={clause} onLight={light} />}
          {total > PAGE && (
            <div class="row stepper">
              <Action able={skip > 0} onClick={() => turn({ formula, filter, skip: skip - PAGE })}>
                Previous
              </Action>
              <span role="status">{`${number(skip + 1)} to ${number(Math.min(total, skip + PAGE))}`}</span>
              <Action able={skip + PAGE < total} onClick={() => turn({ formula, filter, skip: skip + PAGE })}>
                Next
              </Action>
            </div>
          )}
        </section>
        <Sizes formula={formula} />
      </div>
      <div class="cards">
        <RoundTrip formula={formula} />
        <Marking position={position} />
      </div>
    </>
  );
}
