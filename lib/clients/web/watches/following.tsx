import { Link } from "wouter";
import { label } from "../../../core/wording.ts";
import { valueMove } from "../../../watches/service/reports/wording.ts";
import type { Following as Followed } from "../../../watches/service/schemas.ts";
import { address } from "../address.ts";
import { LongList } from "../parts/lists.tsx";
import { Badge, Card, Notes, numbered } from "../parts/page.tsx";

function Item({
  market,
  item: { id, name, rivals, entered, left },
}: {
  market: string;
  item: Followed["items"][number];
}) {
  const versus = (rival: string) => address(`/markets/${market}/versus`, { item: id, rival });
  return (
    <div className="group">
      <h3>Rivals of {name}</h3>
      <ol className="rivals">
        {rivals.map((rival, at) => (
          <li key={rival.id}>
            <span className="rank">{at + 1}</span>
            <div>
              <Link href={versus(rival.id)}>{rival.name}</Link>
            </div>
            {entered.some((other) => other.id === rival.id) && <Badge tone="warn">New rival</Badge>}
          </li>
        ))}
        {left.map((rival) => (
          <li key={rival.id}>
            <span className="rank">–</span>
            <div>{rival.name}</div>
            <Badge>{rival.gone ? "Left the market" : "No longer a close rival"}</Badge>
          </li>
        ))}
      </ol>
    </div>
  );
}

export function Following({ following }: { following: Followed }) {
  const { market, notes, items, values, themes = [] } = following;
  const shifts = [...themes, ...(following.shifts ?? [])];
  const moves = ({ entered, left }: Followed["items"][number]) => entered.length + left.length;
  const isQuiet = values.length + shifts.length === 0 && items.every((item) => moves(item) === 0);
  return (
    <Card
      title={`In the market “${market}”`}
      lead={isQuiet && "No moves to report. They show here once the market has new data."}
    >
      <Notes notes={notes} />
      {shifts.length > 0 && (
        <div className="group">
          <h3>Shifts in reviews</h3>
          <ul className="rows">
            {numbered(shifts).map(([key, { item, text }]) => (
              <li key={key}>
                <div>
                  <Link href={address(`/markets/${market}/reviews`, { item: item.id })}>{item.name}</Link>: {text}.
                </div>
              </li>
            ))}
          </ul>
        </div>
      )}
      {values.length > 0 && (
        <div className="group">
          <h3>What rivals changed</h3>
          <LongList entries={values}>
            {(shown) => (
              <ul className="rows">
                {numbered(shown).map(([key, move]) => (
                  <li key={key}>
                    <div>{move.rival.name}</div>
                    <span>{valueMove({ ...move, feature: label(move.feature) })}</span>
                  </li>
                ))}
              </ul>
            )}
          </LongList>
        </div>
      )}
      <LongList entries={items.toSorted((a, b) => moves(b) - moves(a))} first={3}>
        {(shown) => shown.map((item) => <Item key={item.id} market={market} item={item} />)}
      </LongList>
    </Card>
  );
}
