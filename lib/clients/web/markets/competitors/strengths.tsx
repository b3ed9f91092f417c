import { capital, percent } from "../../../../core/wording.ts";
import type { Value } from "../../../../markets/engine/schemas/items.ts";
import { Meter } from "../../parts/figures.tsx";
import { LongList } from "../../parts/lists.tsx";
import { Card, Table } from "../../parts/page.tsx";
import { useMarket } from "../market.ts";
import { ValueText, valueFor } from "../wording.tsx";

export function Strengths({ values }: { values: Value[] }) {
  const { features, nouns, hasSegments } = useMarket();
  const rows = features.toSorted((a, b) => b.share - a.share);
  const hasOpinions = features.some(({ type }) => type === "opinion");
  return (
    <Card
      title="You against the whole market"
      lead={`${hasSegments ? "What customers care about most comes first." : ""}${hasOpinions ? " Scores out of 100 come from reviews." : ""}`}
    >
      <LongList entries={rows} first={12}>
        {(shown) => (
          <Table name="Your features" head={["Feature", "You", "Typical", `Share of ${nouns} behind you`]}>
            {shown.map(({ name, label, usual, type }) => {
              const value = valueFor(values, name) as Value;
              return (
                <tr key={name}>
                  <th scope="row">{capital(label)}</th>
                  <td colSpan={type === "categorical" ? 3 : 1}>
                    <span className="clamped" title={type === "categorical" ? value.text : undefined}>
                      <ValueText value={value} />
                    </span>
                  </td>
                  {type !== "categorical" && (
                    <>
                      <td className="muted">{usual}</td>
                      <td>
                        {value.betterThan === undefined || value.estimate ? (
                          <span className="muted">Not known</span>
                        ) : (
                          <span className="metered">
                            <Meter value={value.betterThan} />
                            <span className="number">{percent(value.betterThan)}</span>
                          </span>
                        )}
                      </td>
                    </>
                  )}
                </tr>
              );
            })}
          </Table>
        )}
      </LongList>
    </Card>
  );
}
