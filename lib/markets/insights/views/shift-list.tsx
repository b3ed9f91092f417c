import type { Shift, Trend } from "../schemas.ts";
import { shiftDetail, shiftText } from "../wording.ts";
import { ReadThem } from "./evidence.tsx";

export type ListedShift = Shift & { item?: { id: string; name: string } };

export function ShiftList({ shifts, trend }: { shifts: ListedShift[]; trend: Trend }) {
  return (
    <ul className="shifts">
      {shifts.map((shift) => {
        const { item, measure, since, better, after } = shift;
        const feature = measure === "rating" ? undefined : shift.feature;
        const polarity = better ? "positive" : "negative";
        return (
          <li key={[item?.id, feature, measure, since].join()} className={better ? "better" : "worse"}>
            <p>
              {item && <strong>{item.name}: </strong>}
              {shiftText(shift, trend)}.
            </p>
            <small>
              {shiftDetail(shift)}
              {(!feature || trend.features.includes(feature)) && (
                <ReadThem of={{ item: item?.id, feature, polarity, from: after.from, to: after.to }} />
              )}
            </small>
          </li>
        );
      })}
    </ul>
  );
}
