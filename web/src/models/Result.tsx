import type { Finding, Sheet } from "../../pkg/queenc_web.js";
import { Action, Figure, Verdict } from "../ui/controls.tsx";
import { useAnnouncement } from "../ui/notice.tsx";
import { save } from "../ui/save.ts";
import { number } from "../ui/words.ts";

export function Result({ name, finding, isStopped }: { name: string; finding: Finding; isStopped: boolean }) {
  const { solvable, facts, svg, tables } = finding;
  const headline = finding.headline + (isStopped ? " (stopped)" : "");
  const stem = name.replace(/\.\w+$/, "");
  useAnnouncement(headline.startsWith("At least") && !isStopped ? "Counting" : headline);
  return (
    <>
      <Verdict good={solvable}>{headline}</Verdict>
      <dl>
        {facts.map(([term, value]) => (
          <div>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {svg && (
        <Figure
          svg={svg}
          alt={tables.length ? "A drawing of the answer in the table below" : "A drawing of the conflict"}
        />
      )}
      {svg && <Action onClick={() => save(`${stem}.svg`, svg)}>Save picture</Action>}
      {tables.map((sheet) => (
        <Table sheet={sheet} stem={stem} />
      ))}
    </>
  );
}

function Table({ sheet: { title, header, rows, total, csv }, stem }: { sheet: Sheet; stem: string }) {
  return (
    <>
      <div class="row offer">
        <h3>{title + (total > rows.length ? `: the first ${rows.length} of ${number(total)} rows` : "")}</h3>
        <Action onClick={() => save(`${stem}.csv`, csv)}>Save CSV</Action>
      </div>
      <div class="scroll sheet" role="region" aria-label={title} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {header.map((name) => (
                <th>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr>
                {row.map((field) => (
                  <td>{field}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
