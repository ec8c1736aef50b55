import { effect, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Builtin, Task } from "../../pkg/queenc_web.js";
import { start } from "../engine/pool.ts";
import { useJob, type Work } from "../engine/useJob.ts";
import { replaceModel } from "../files.ts";
import type { Parts } from "../state/schema.ts";
import { setModel, state } from "../state/store.ts";
import { Action, Busy, Trouble } from "../ui/controls.tsx";
import { save } from "../ui/save.ts";
import { DataPanel, ModelTrouble } from "./DataPanel.tsx";
import { Result } from "./Result.tsx";
import { Source } from "./Source.tsx";

type Model = NonNullable<Parts["model"]>;

const SOLVERS = ["auto", "lcg", "varisat", "microlp", "backtrack"];

/** It goes on while another tab is shown, and ends when the model or its data changes. */
const run = signal<Work<"run"> | null>(null);
let forget: (() => void) | undefined;

function begin(model: Model, task: Task) {
  run.peek()?.stop();
  forget?.();
  const files = state.data.peek();
  const isCurrent = () => state.model.value === model && state.data.value === files;
  const stop = start("run", { ...model, files, task }, (status) => {
    if (!isCurrent()) return;
    const { reply, running, stopped, failure } = status;
    run.value = { ...status, stop };
    if (reply) state.finding.value = { reply, stopped: running || !!stopped || !!failure };
  });
  state.finding.value = null;
  run.value = { running: true, stop };
  forget = effect(() => {
    if (isCurrent()) return;
    stop();
    run.value = null;
  });
}

const opened = ({ name, source }: Builtin): Model => ({ name: `${name}.qc`, source, values: "", solver: "auto" });

export function ModelsTab() {
  const model = state.model.value;
  const builtins = useJob("builtins", () => ({}), []);
  useEffect(() => {
    const [first] = builtins.reply ?? [];
    if (first && !model) setModel({ model: opened(first) });
  }, [builtins.reply, model]);
  return model ? <Workbench model={model} builtins={builtins.reply ?? []} /> : <Trouble failure={builtins.failure} />;
}

function Workbench({ model, builtins }: { model: Model; builtins: Builtin[] }) {
  const [files, finding, work] = [state.data.value, state.finding.value, run.value];
  const check = useJob("check", () => ({ ...model, files, task: "solve" }), [model, files], 300);
  const failure = work?.failure ?? check.failure;
  const parameters = useJob("parameters", () => model.source, [model.source], 100).reply ?? [];

  function pick(name: string) {
    const builtin = builtins.find((builtin) => builtin.name === name);
    const isOwn = files.length > 0 || !builtins.some(({ source }) => source === model.source);
    if (builtin) replaceModel({ model: opened(builtin), data: [] }, isOwn);
  }

  return (
    <div class="split even">
      <section class="stack" aria-label="Model">
        <div class="row">
          <label class="field">
            Start from
            <select
              value={builtins.find(({ source }) => source === model.source)?.name ?? ""}
              onChange={(event) => pick(event.currentTarget.value)}
            >
              <option value="" disabled>
                a built-in model
              </option>
              {builtins.map(({ name, summary }) => (
                <option value={name} title={summary}>
                  {name}
                </option>
              ))}
            </select>
          </label>
          <Action onClick={() => save(model.name, model.source)}>Save {model.name}</Action>
        </div>
        <Source
          source={model.source}
          failure={failure}
          onEdit={(source) => setModel({ model: { ...model, source } })}
          onRun={() => begin(model, "solve")}
        />
        <DataPanel model={model} parameters={parameters} notes={check.reply ?? []} />
      </section>
      <section class="panel stack" aria-label="Result" data-busy={work?.running ?? false}>
        <div class="row">
          <Action primary onClick={() => begin(model, "solve")}>
            Solve
          </Action>
          <Action onClick={() => begin(model, "count")}>Count</Action>
          <Action onClick={() => begin(model, "explain")}>Explain</Action>
          <label class="field">
            with
            <select
              aria-label="Solver"
              value={model.solver}
              onChange={({ currentTarget }) => setModel({ model: { ...model, solver: currentTarget.value } })}
            >
              {SOLVERS.map((solver) => (
                <option>{solver}</option>
              ))}
            </select>
          </label>
        </div>
        {work && <Busy work={work} />}
        <ModelTrouble failure={failure} parameters={parameters} />
        {finding && <Result name={model.name} finding={finding.reply} isStopped={finding.stopped && !work?.running} />}
        {!finding && work?.stopped && <p role="status">It was stopped before it had found anything.</p>}
        {!finding && !work && !failure && (
          <p class="aside">
            Solve finds a solution, or the best one. Count says how many there are. Explain says why there is none, or
            whether it is the only one. In the editor, Ctrl+Enter solves.
          </p>
        )}
      </section>
    </div>
  );
}
