import type { VersusReply } from "../../../../api/answers/schemas.ts";
import { capital, percent } from "../../../../core/wording.ts";
import { Meter } from "../../parts/figures.tsx";
import { Card, Table } from "../../parts/page.tsx";
import { FACTOR_LABELS, shortName } from "../wording.tsx";

export function Likenesses({ answer: { likeness, rival } }: { answer: VersusReply }) {
  if (!likeness?.length) return null;
  return (
    <Card
      title="How close you are"
      lead="A rival must be close on every count: one large gap outweighs many small likenesses."
    >
      <Table name="Likeness, factor by factor" head={["Factor", shortName(rival), "Alike"]}>
        {likeness.map(({ factor, value, weight, text, estimate }) => (
          <tr key={`${factor} ${text}`}>
            <th scope="row">
              {FACTOR_LABELS[factor]}
              {weight !== 1 && <small>counts × {Number(weight.toFixed(2))}</small>}
            </th>
            <td>{capital(text)}</td>
            <td>
              <span className="metered">
                <Meter value={value} />
                <span className={estimate ? "number estimate" : "number"}>
                  {estimate && <span aria-hidden="true">≈</span>}
                  {percent(value)}
                  {estimate && <span className="unseen"> (estimate)</span>}
                </span>
              </span>
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
