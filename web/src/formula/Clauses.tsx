// A page of clauses or rows, of which one is pointed at: by the mouse, a tap or the arrow keys.
import type { Clause } from "../../pkg/queenc_web.js";

interface Props {
  clauses: Clause[];
  /** They all belong to the square that is pointed at. */
  areLit: boolean;
  lit: Clause | undefined;
  onLight: (clause: Clause | undefined) => void;
}

export function Clauses({ clauses, areLit, lit, onLight }: Props) {
  const at = lit ? clauses.indexOf(lit) : -1;

  function onKeyDown(event: KeyboardEvent) {
    const targets: Record<string, number> = {
      ArrowDown: at + 1,
      ArrowUp: Math.max(0, at - 1),
      Home: 0,
      End: clauses.length - 1,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    onLight(clauses[target] ?? lit);
    document.getElementById(`clause-${target}`)?.scrollIntoView({ block: "nearest" });
  }

  if (clauses.length === 0) return <p class="aside">There are none.</p>;
  return (
    <>
      <ul
        class={areLit ? "clauses lit" : "clauses"}
        role="listbox"
        aria-label="Lines of the formula"
        aria-activedescendant={lit && `clause-${at}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onBlur={() => onLight(undefined)}
        onPointerLeave={({ pointerType }) => pointerType === "mouse" && onLight(undefined)}
      >
        {clauses.map((clause, index) => (
          <li
            id={`clause-${index}`}
            role="option"
            aria-selected={clause === lit}
            onPointerMove={() => onLight(clause)}
            onClick={() => onLight(clause)}
          >
            <small>{clause.constraint}</small>
            <code>{clause.text}</code>
            {clause.spelled && <span>{clause.spelled}</span>}
          </li>
        ))}
      </ul>
      <p class="aside meanings" role="status">
        {lit
          ? lit.meanings.slice(0, 3).join("; ")
          : "Point at a line to light its squares. q[r,c] is a queen in row r, column c."}
      </p>
    </>
  );
}
