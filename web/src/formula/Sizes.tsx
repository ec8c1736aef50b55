// The choice of an encoding, among the sizes of all.
import type { Formula } from "../../pkg/queenc_web.js";
import { useJob } from "../engine/useJob.ts";
import { state } from "../state/store.ts";
import { Busy, Trouble } from "../ui/controls.tsx";
import { number } from "../ui/words.ts";

export function Sizes({ formula }: { formula: Formula }) {
  const { position, presolve } = formula;
  const sizes = useJob("sizes", () => ({ ...formula, amo: "auto" }), [position, presolve]);
  const most = Math.max(1, ...(sizes.reply ?? []).map(({ size }) => size?.clauses ?? 0));
  return (
    <section class="panel stack sizes" aria-label="Encodings">
      <h2>Encoding</h2>
      <Trouble failure={sizes.failure} />
      <div class="scroll" role="region" aria-label="Sizes" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th>Name</th>
              <th>Variables</th>
              <th>Clauses</th>
              <th>Literals</th>
            </tr>
          </thead>
          <tbody>
            {sizes.reply?.map(({ format, amo, size }) => (
              <tr>
                <th scope="row">
                  <label class="field">
                    <input
                      type="radio"
                      name="encoding"
                      disabled={!size}
                      checked={format === formula.format && (format === "lp" || amo === formula.amo)}
                      onChange={() =>
                        (state.encoding.value = { presolve, format, amo: format === "lp" ? formula.amo : amo })
                      }
                    />
                    {format === "lp" ? "integer program" : amo}
                  </label>
                </th>
                <td>{size ? number(size.variables) : "–"}</td>
                <td class="bar" style={{ "--share": `${(100 * (size?.clauses ?? 0)) / most}%` }}>
                  {size ? number(size.clauses) : "–"}
                </td>
                <td>{size ? number(size.literals) : "–"}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Busy work={sizes} />
      <p class="aside">
        Each encodes “at most one queen on a line” in its own way. An integer program has rows and coefficients for
        clauses and literals.
        {position.maximize && " Only it can ask for as many queens as fit."}
      </p>
    </section>
  );
}
