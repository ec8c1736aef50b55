// Formulas and answers that leave the page or come into it.
import { useLayoutEffect, useState } from "preact/hooks";
import type { Format, Formula, Numbering, Position } from "../../pkg/queenc_web.js";
import { start, type Status } from "../engine/pool.ts";
import { useJob, type Work } from "../engine/useJob.ts";
import { openFiles } from "../files.ts";
import { state } from "../state/store.ts";
import { Action, Busy, Choice, Figure, FileButton, Trouble, Verdict } from "../ui/controls.tsx";
import { save } from "../ui/save.ts";
import { listed, named, sentence } from "../ui/words.ts";

/** A text box with more characters makes a browser slow. */
const EDITABLE = 200_000;

export function RoundTrip({ formula }: { formula: Formula }) {
  const answer = state.answer.value;
  const decoding = useJob("decode", () => (answer.trim() ? { formula, answer } : null), [formula, answer], 200);
  const other: Format = formula.format === "lp" ? "dimacs" : "lp";
  const { failure } = decoding;
  const otherwise = useJob("decode", () => (failure ? { formula: { ...formula, format: other }, answer } : null), [
    failure,
  ]);
  const choose = (format: Format) => (state.encoding.value = { ...state.encoding.value, format });

  // A download goes on when the formula changes, but its refusal is of the old one.
  const [writing, setWriting] = useState<Work<"export">>();
  const { position, amo, presolve } = formula;
  useLayoutEffect(() => setWriting((work) => (work?.running ? work : undefined)), [position, amo, presolve]);

  function download(format: Format) {
    // The answer that comes back will be to this file.
    choose(format);
    const listen = (status: Status<"export">) => {
      setWriting({ ...status, stop });
      if (status.file && status.reply) save(status.reply, status.file);
    };
    const stop = start("export", { ...formula, format }, listen);
    setWriting({ running: true, stop });
  }

  return (
    <section class="panel stack" aria-labelledby="round-trip">
      <h2 id="round-trip">To a solver, and back</h2>
      <div class="row">
        <Action able={!formula.position.maximize} onClick={() => download("dimacs")}>
          Download DIMACS
        </Action>
        <Action onClick={() => download("lp")}>Download LP</Action>
      </div>
      {writing && <Busy work={writing} />}
      <Trouble failure={writing?.failure} />
      <label class="stack tight">
        {formula.format === "lp"
          ? "A solver’s answer to the integer program"
          : `A solver’s answer to the ${formula.amo} clauses`}
        <textarea
          rows={4}
          spellcheck={false}
          placeholder={formula.format === "lp" ? "q_1_2 1 …" : "s SATISFIABLE\nv -1 2 -3 … 0"}
          readOnly={answer.length > EDITABLE}
          value={answer.length > EDITABLE ? `${answer.slice(0, 500)} …` : answer}
          onInput={({ currentTarget }) => (state.answer.value = currentTarget.value)}
        />
      </label>
      <div class="row">
        <FileButton label="Open an answer" onFiles={(files) => openFiles(files, "answer")} />
        {answer && <Action onClick={() => (state.answer.value = "")}>Remove</Action>}
      </div>
      <Judged work={decoding} />
      {otherwise.reply && (
        <Action primary onClick={() => choose(other)}>
          Read as an answer to the {other === "lp" ? "integer program" : "clauses"}
        </Action>
      )}
    </section>
  );
}

export function Marking({ position }: { position: Position }) {
  const cnf = state.cnf.value;
  const marking = useJob("mark", () => cnf && { position, ...cnf }, [position, cnf]);
  return (
    <section class="panel stack" aria-labelledby="marking">
      <h2 id="marking">Your own formula</h2>
      <p>
        Drop or paste a CNF to learn whether it has exactly the solutions of this position. Its first variables are the
        squares, and any others are yours.
      </p>
      <div class="row">
        <FileButton label="Open a CNF" onFiles={(files) => openFiles(files, "formula")} />
        {cnf && <Action onClick={() => (state.cnf.value = null)}>Remove {cnf.name}</Action>}
      </div>
      {cnf && (
        <div class="row">
          Squares are numbered
          <Choice<Numbering | null>
            label="Numbering of the squares"
            value={cnf.numbering}
            options={[
              [null, "by row, or as its header says"],
              ["column", "by column"],
            ]}
            onChange={(numbering) => (state.cnf.value = { ...cnf, numbering })}
          />
        </div>
      )}
      <Judged work={marking} />
    </section>
  );
}

function Judged({ work }: { work: Work<"decode" | "mark"> }) {
  const { reply } = work;
  return (
    <>
      <Busy work={work} />
      <Trouble failure={work.failure} />
      <div role="status">{reply && <Verdict good={reply.right}>{sentence(reply.verdict)}</Verdict>}</div>
      {reply?.details.slice(0, 20).map((detail) => (
        <p class="message">{sentence(detail)}</p>
      ))}
      {reply?.svg && <Figure svg={reply.svg} alt={`Queens on ${listed(reply.queens.map(named), 40)}`} />}
    </>
  );
}
