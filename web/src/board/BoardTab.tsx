import { useMemo, useState } from "preact/hooks";
import type { Case, Conflict, Freedom, Position, Square } from "../../pkg/queenc_web.js";
import { ask } from "../engine/pool.ts";
import { useJob } from "../engine/useJob.ts";
import { boards, state } from "../state/store.ts";
import { Action, Busy, Check, Choice, Trouble, UndoRedo, Verdict } from "../ui/controls.tsx";
import { among, Grid, type Press } from "../ui/Grid.tsx";
import { type Dots, paint } from "../ui/Overview.tsx";
import type { Look } from "../ui/Piece.tsx";
import { save, savePicture } from "../ui/save.ts";
import { Impossible, Possible } from "./findings.tsx";
import { empty, givens, isOnLine, isOnDiagonal, toggled } from "./position.ts";
import { SizeField } from "./SizeField.tsx";

/** The seconds that a position gets unasked. */
const PATIENCE = 10;

export function BoardTab() {
  const [position, step] = [state.board.value, state.step.value];
  const [tool, setTool] = useState<Press>("queen");
  const [insisted, insist] = useState<{ on: Position }>();
  const [chosen, choose] = useState<{ on: Position; at: number }>();

  const insistence = insisted?.on === position ? insisted : null;
  const analysis = useJob("analyse", () => ({ position, seconds: insistence ? null : PATIENCE }), [
    position,
    insistence,
  ]);
  const { reply } = analysis;
  const freedom = reply?.status === "solvable" ? reply : undefined;
  const conflict = reply?.status === "conflict" ? reply : undefined;
  const stepped = useJob("step", () => (step ? { position, number: step } : null), [position, step]);

  const caseAt = chosen?.on === position ? chosen.at : 0;
  const queens = step ? stepped.reply : freedom?.sometimes ? undefined : freedom?.queens;
  const look = useMemo(
    () => looks(position, queens, step ? undefined : freedom, conflict, conflict?.cases[caseAt]),
    [position, queens, step, reply, caseAt],
  );
  const dots = useMemo(
    () => ({ ...position, queens: queens ?? freedom?.always ?? [], faults: conflict?.parts.pins ?? [] }),
    [position, queens, reply],
  );

  function onPress(square: Square, press: Press) {
    const [pins, blocked] = toggled([position.pins, position.blocked], square, press === "main" ? tool : press);
    boards.set({ ...position, pins, blocked });
  }

  const isCutShort = !analysis.running && reply && (reply.status === "unknown" || reply.stopped);
  return (
    <div class="split">
      <section aria-label="Board">
        <div class="row tools">
          <SizeField />
          <Choice<Press>
            label="A click"
            value={tool}
            options={[
              ["queen", "Pin a queen"],
              ["block", "Block"],
            ]}
            onChange={setTool}
          />
          <UndoRedo of={boards} />
          <Action onClick={() => boards.set(empty(position.n))}>Clear</Action>
        </div>
        <Grid
          n={position.n}
          look={look}
          dots={dots}
          attacks={conflict?.attack ? [conflict.attack] : []}
          busy={analysis.running || stepped.running}
          help="Click to pin or lift a queen; right-click to block. Keys: arrows move, Q pins, X blocks, Delete clears."
          onPress={onPress}
        />
      </section>
      <section class="panel stack" aria-label="What follows">
        {freedom && <Possible position={position} freedom={freedom} isSettled={!analysis.running} stepped={stepped} />}
        {conflict && (
          <Impossible
            position={position}
            conflict={conflict}
            caseAt={caseAt}
            onCase={(at) => choose({ on: position, at })}
          />
        )}
        {!freedom && !conflict && !analysis.failure && (
          <div class={analysis.running ? "late" : ""}>
            <Verdict good={null}>{analysis.running ? "Working on it" : "Not known yet"}</Verdict>
          </div>
        )}
        <Trouble failure={analysis.failure} />
        <Busy work={analysis} />
        {(isCutShort || analysis.stopped) && (
          <div class="row">
            <p>The search was cut short.</p>
            <Action onClick={() => insist({ on: position })}>Search without a limit</Action>
          </div>
        )}
        <footer class="row">
          <Check checked={position.maximize} onChange={(maximize) => boards.set({ ...position, maximize })}>
            As many queens as fit
          </Check>
          <Action onClick={() => saveView(position, queens ?? null, dots)}>Save picture</Action>
        </footer>
      </section>
    </div>
  );
}

function looks(position: Position, queens?: Square[] | null, freedom?: Freedom, conflict?: Conflict, ending?: Case) {
  const given = givens(position);
  const [isQueen, isAlways, isSometimes] = [among(queens), among(freedom?.always), among(freedom?.sometimes)];
  const isAtFault = among(conflict && [...conflict.parts.pins, ...conflict.parts.blocked]);
  const isAttacked = among(ending?.attacked);
  return (square: Square): Look => {
    const turn = 1 + (ending?.queens.findIndex((queen) => queen.join() === square.join()) ?? -1);
    if (turn) return { kind: "tried", turn };
    const mark = isAlways(square) ? "always" : isSometimes(square) ? "sometimes" : "never";
    const found = isQueen(square) ? "queen" : isAttacked(square) ? "attacked" : freedom?.sometimes ? mark : undefined;
    return {
      kind: given(square) ?? found,
      fault: isAtFault(square) || !!conflict?.parts.diagonals.some((diagonal) => isOnDiagonal(square, diagonal)),
      light: ending && isOnLine(square, ending.empty) ? "empty" : undefined,
    };
  };
}

/** The library's drawing or, of a board that is too large for that, the overview. */
async function saveView(position: Position, queens: Square[] | null, dots: Dots) {
  const name = `queens-${position.n}`;
  const drawn = await ask("picture", { position, queens });
  savePicture(name, drawn);
  if (drawn.reply !== null) return;
  const canvas = Object.assign(document.createElement("canvas"), { width: 2000, height: 2000 });
  paint(canvas, position.n, dots);
  canvas.toBlob((image) => image && save(`${name}.png`, image));
}
