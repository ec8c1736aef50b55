// A model's parameters: typed values, and files.
import type { DataFile, Failure } from "../../pkg/queenc_web.js";
import { openFiles } from "../files.ts";
import type { Parts } from "../state/schema.ts";
import { setModel, state } from "../state/store.ts";
import { Action, FileButton, Trouble } from "../ui/controls.tsx";
import { counted, listed, sentence } from "../ui/words.ts";

/** A text box with more characters makes a browser slow. */
const EDITABLE = 200_000;

const edit = (at: number, change: Partial<DataFile>) =>
  setModel({ data: state.data.value.map((file, index) => (index === at ? { ...file, ...change } : file)) });

/** Of a bare table it asks for the parameter, where the library would tell what to type on a command line. */
export function ModelTrouble({ failure, parameters }: { failure: Failure | undefined; parameters: string[] }) {
  const files = state.data.value;
  const bare = files.find(
    ({ name, parameter }) => !parameter.trim() && failure?.message.startsWith(`${name}: it names no parameter`),
  );
  if (!bare || parameters.length === 0) return <Trouble failure={failure} />;
  return (
    <>
      <p class="trouble" role="alert">
        Which parameter does {bare.name} give?
      </p>
      <div class="row">
        {parameters.map((parameter) => (
          <Action onClick={() => edit(files.indexOf(bare), { parameter })}>{parameter}</Action>
        ))}
      </div>
    </>
  );
}

export function DataPanel({
  model,
  parameters,
  notes,
}: {
  model: NonNullable<Parts["model"]>;
  parameters: string[];
  notes: string[];
}) {
  const files = state.data.value;
  return (
    <div class="panel stack">
      <h2>Data</h2>
      <label class="stack tight">
        Values, one a line{parameters.length > 0 && `, for ${listed(parameters)}`}
        <textarea
          rows={2}
          spellcheck={false}
          placeholder={`${parameters[0] ?? "name"} = …`}
          value={model.values}
          onInput={({ currentTarget }) => setModel({ model: { ...model, values: currentTarget.value } })}
        />
      </label>
      <datalist id="parameters">
        {parameters.map((name) => (
          <option value={name} />
        ))}
      </datalist>
      {files.map((file, at) => (
        <fieldset class="stack tight">
          <legend>{file.name}</legend>
          <div class="row">
            <label class="field">
              Parameter
              <input
                type="text"
                list="parameters"
                placeholder="those that it names"
                title="A parameter’s name, or NAME:COLUMN"
                value={file.parameter}
                onInput={({ currentTarget }) => edit(at, { parameter: currentTarget.value })}
              />
            </label>
            <Action onClick={() => setModel({ data: files.filter((other) => other !== file) })}>Remove</Action>
          </div>
          {file.text.length > EDITABLE ? (
            <p class="aside">{counted(file.text.length, "character")}, which is too long to edit here.</p>
          ) : (
            <textarea
              rows={4}
              wrap="off"
              spellcheck={false}
              aria-label={`Contents of ${file.name}`}
              value={file.text}
              onInput={({ currentTarget }) => edit(at, { text: currentTarget.value })}
            />
          )}
        </fieldset>
      ))}
      <div class="row">
        <FileButton label="Add data files" onFiles={(chosen) => openFiles(chosen, "data")} />
        <p class="aside">Or drop or paste CSV, JSON, TOML, .dzn or a grid.</p>
      </div>
      {notes.map((note) => (
        <p class="aside message">{sentence(note)}</p>
      ))}
    </div>
  );
}
