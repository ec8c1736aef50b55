// What the panel says of a position that can be completed, and of one that cannot.
import type { Conflict, Freedom, Position } from "../../pkg/queenc_web.js";
import { useJob, type Work } from "../engine/useJob.ts";
import { boards, state } from "../state/store.ts";
import { Action, Busy, Choice, Reason, Trouble, Verdict } from "../ui/controls.tsx";
import { useAnnouncement } from "../ui/notice.tsx";
import { Legend } from "../ui/Piece.tsx";
import { counted, listed, number, sentence } from "../ui/words.ts";
import { lifted } from "./position.ts";

interface PossibleProps {
  position: Position;
  freedom: Freedom;
  isSettled: boolean;
  stepped: Work<"step">;
}

export function Possible({ position, freedom, isSettled, stepped }: PossibleProps) {
  // A longer count waits for a pause in the clicking, since it would hold up the next marks.
  const quick = useJob("count", () => (isSettled ? { position, seconds: 0.03 } : null), [position, isSettled]);
  const isLong = quick.reply === null;
  const long = useJob("count", () => (isLong ? { position, seconds: 3 } : null), [position, isLong], 400);
  const tally = freedom.unique ? "1" : (quick.reply ?? long.reply);
  const count = tally ? BigInt(tally) : undefined;
  const isCounting = !isSettled || quick.running || long.running;

  const step = state.step.value;
  const { always, sometimes, queens } = freedom;
  const verdict = position.maximize
    ? `At most ${counted(queens.length, "queen")} can stand here`
    : "It can be completed";
  const many = freedom.unique === false ? "More than one solution" : "At least one solution";
  const total = count ? counted(count, "solution") : isCounting ? "Counting …" : many;
  useAnnouncement(`${verdict}. ${count || !isCounting ? total : ""}`);
  const forced = always && always.length - position.pins.length;
  return (
    <>
      <Verdict good>{verdict}</Verdict>
      <p class="total" data-busy={isCounting}>
        {total}
      </p>
      <div class="row stepper">
        <Action able={step > 0} onClick={() => state.step.value--}>
          Previous
        </Action>
        <span role="status">
          {step === 0 ? (sometimes ? "All at once" : "An example") : `Solution ${number(step)}`}
          {step > 0 && stepped.reply === null && ": there are not that many"}
        </span>
        <Action primary able={count ? step < count : stepped.reply !== null} onClick={() => state.step.value++}>
          Next
        </Action>
      </div>
      {step > 1 && <Action onClick={() => (state.step.value = 0)}>Back to the start</Action>}
      <Busy work={stepped} />
      <Trouble failure={stepped.failure} />
      <Legend
        kinds={
          sometimes && step === 0 ? ["pin", "always", "sometimes", "never", "blocked"] : ["pin", "queen", "blocked"]
        }
      />
      {sometimes && forced !== null && (
        <p class="aside">
          {counted(forced, "queen")} forced, and {counted(sometimes.length, "square")} undecided.
        </p>
      )}
      {!count && !isCounting && <p class="aside">Counting them all would take long.</p>}
      {!sometimes && isSettled && !freedom.stopped && <p class="aside">Too many rows are open to try every square.</p>}
    </>
  );
}

interface ImpossibleProps {
  position: Position;
  conflict: Conflict;
  caseAt: number;
  onCase: (at: number) => void;
}

export function Impossible({ position, conflict, caseAt, onCase }: ImpossibleProps) {
  const { parts, why, cases, lift, most } = conflict;
  const names = sentence(listed(parts.names));
  const blames = [
    `Not even an empty board of ${position.n} has a solution.`,
    `${names} alone rules out every solution.`,
    `${names} cannot both stay.`,
  ];
  const blame = blames[parts.names.length] ?? `${names} cannot all stay.`;
  useAnnouncement(`It cannot be completed. ${conflict.minimal ? blame : ""}`);
  return (
    <>
      <Verdict good={false}>It cannot be completed</Verdict>
      <p>
        {blame}
        {!conflict.minimal && " Fewer may be to blame."}
      </p>
      {why && (
        <>
          <h3>Why</h3>
          <Reason text={why} marked={`(case ${caseAt + 1})`} />
        </>
      )}
      {cases.length > 1 && (
        <div class="row">
          Show case
          <Choice
            label="Case on the board"
            value={caseAt}
            options={cases.map((_, at) => [at, String(at + 1)])}
            onChange={onCase}
          />
        </div>
      )}
      {cases.length > 0 && <Legend kinds={["fault", "tried", "attacked", "empty"]} />}
      {(lift !== null || most !== null) && <h3>Ways out</h3>}
      {lift && (
        <div class="row offer">
          <p>
            {conflict.fewest ? "The fewest to lift" : "Enough to lift, though fewer may do"}: {listed(lift.names)}.
          </p>
          <Action primary onClick={() => boards.set(lifted(position, lift))}>
            Lift {lift.names.length === 1 ? "it" : "them"}
          </Action>
        </div>
      )}
      {most !== null && (
        <div class="row offer">
          <p>The most queens that still fit: {number(most)}.</p>
          <Action onClick={() => boards.set({ ...position, maximize: true })}>Show them</Action>
        </div>
      )}
    </>
  );
}
