// The small parts that every tab uses.
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Failure, Progress } from "../../pkg/queenc_web.js";
import type { Timeline } from "../state/store.ts";
import { number, sentence } from "./words.ts";

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: [value: T, label: string][];
  onChange: (value: T) => void;
}

export function Choice<T>({ label, value, options, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          <span>{text}</span>
        </label>
      ))}
    </div>
  );
}

interface NumberProps {
  label: string;
  value: number;
  range: [least: number, most: number];
  onChange: (value: number) => void;
}

/** Takes a number once it is entered, so that typing 12 does not pass through 1. */
export function NumberField({ label, value, range: [least, most], onChange }: NumberProps) {
  const [draft, setDraft] = useState<string>();
  const [isRefused, setRefused] = useState(false);
  useLayoutEffect(() => setRefused(false), [value]);
  return (
    <label class="field">
      {label}
      <input
        type="number"
        required
        min={least}
        max={most}
        value={draft ?? value}
        onInput={({ currentTarget }) => setDraft(currentTarget.value)}
        onChange={({ currentTarget: input }) => {
          setRefused(!input.validity.valid);
          setDraft(undefined);
          if (input.validity.valid && input.valueAsNumber !== value) onChange(input.valueAsNumber);
        }}
      />
      {isRefused && <small role="alert">{`Choose a whole number from ${number(least)} to ${number(most)}.`}</small>}
    </label>
  );
}

export function Check(props: { checked: boolean; onChange: (checked: boolean) => void; children: ComponentChildren }) {
  return (
    <label class="field">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.children}
    </label>
  );
}

/** Unlike a disabled button, it keeps the focus when it has nothing left to do. If it goes, its panel gets the focus. */
export function Action(props: {
  able?: boolean;
  primary?: boolean;
  onClick: () => unknown;
  children: ComponentChildren;
}) {
  const { able = true, primary, onClick, children } = props;
  const ref = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const button = ref.current;
    return () => {
      const panel = button === document.activeElement && button?.closest<HTMLElement>("section, main");
      if (!panel) return;
      panel.tabIndex = -1;
      panel.focus({ preventScroll: true });
    };
  }, []);
  return (
    <button ref={ref} class={primary ? "primary" : undefined} aria-disabled={!able} onClick={() => able && onClick()}>
      {children}
    </button>
  );
}

export function UndoRedo<T>({ of }: { of: Timeline<T> }) {
  const { past, future } = of.trail.value;
  return (
    <>
      <Action able={past.length > 0} onClick={of.undo}>
        Undo
      </Action>
      <Action able={future.length > 0} onClick={of.redo}>
        Redo
      </Action>
    </>
  );
}

export function FileButton({ label, onFiles }: { label: string; onFiles: (files: File[]) => unknown }) {
  return (
    <label class="button">
      {label}
      <input
        class="unseen"
        type="file"
        multiple
        onChange={({ currentTarget: input }) => {
          onFiles([...(input.files ?? [])]);
          input.value = "";
        }}
      />
    </label>
  );
}

/** Appears only once the work has taken a moment. */
export function Busy({ work }: { work: { running: boolean; progress?: Progress; stop: () => void } }) {
  const [ticks, setTicks] = useState(0);
  useLayoutEffect(() => {
    setTicks(0);
    if (!work.running) return;
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 250);
    return () => clearInterval(timer);
  }, [work.running]);
  if (!work.running || ticks === 0) return null;
  const { step = "working", done, total } = work.progress ?? {};
  return (
    <div class="row busy">
      <label>
        {sentence(`${step} … ${Math.floor(ticks / 4)} s`)}
        {total ? <progress value={done} max={total} /> : <progress />}
      </label>
      <Action onClick={work.stop}>Stop</Action>
    </div>
  );
}

export function Trouble({ failure }: { failure: Failure | undefined }) {
  if (!failure) return null;
  const isQuoting = failure.message.includes("\n");
  return (
    <p class={isQuoting ? "trouble message quoting" : "trouble message"} role="alert">
      {isQuoting ? failure.message : sentence(failure.message)}
    </p>
  );
}

/** An argument of the library's, whose cases are indented. The line that has `marked` in it stands out. */
export function Reason({ text, marked }: { text: string; marked?: string }) {
  return (
    <div class="reason">
      {sentence(text.trimEnd())
        .split("\n")
        .map((line) => (
          <p style={{ marginLeft: `${line.search(/\S/) / 2}em` }}>
            {marked && line.includes(marked) ? <mark>{line}</mark> : line}
          </p>
        ))}
    </div>
  );
}

/** A verdict, with a sign for whether it is good, bad or open. */
export function Verdict({ good, children }: { good: boolean | null; children: ComponentChildren }) {
  const [tone, sign] = good === null ? ["open", "?"] : good ? ["good", "✓"] : ["bad", "✕"];
  return (
    <h2 class={`verdict ${tone}`}>
      <span aria-hidden="true">{sign}</span>
      {children}
    </h2>
  );
}

/** As an image, an SVG can run nothing and load nothing. */
export function Figure({ svg, alt }: { svg: string; alt: string }) {
  const [address, setAddress] = useState<string>();
  useLayoutEffect(() => {
    const made = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    setAddress(made);
    return () => URL.revokeObjectURL(made);
  }, [svg]);
  return <img class="figure" src={address} alt={alt} />;
}
