import type { ReactNode } from "react";
import { percent } from "../../../core/wording.ts";
import { numbered } from "./page.tsx";

const along = (share: number): string => `${Math.max(0, Math.min(1, share)) * 100}%`;

/** A picture of a figure that stands beside it in words. The tick marks what is usual. */
export function Meter({ value, usual }: { value: number; usual?: number }) {
  return (
    <span className="meter" aria-hidden="true">
      <i style={{ width: along(value) }} />
      {usual !== undefined && <b style={{ left: along(usual) }} />}
    </span>
  );
}

export function Stat({ name, value, children }: { name: string; value: ReactNode; children?: ReactNode }) {
  return (
    <div className="stat">
      <p className="muted">{name}</p>
      <p className="figure">{value}</p>
      {children && <p className="muted">{children}</p>}
    </div>
  );
}

export interface Bar {
  name: ReactNode;
  share: number;
}

export function Bars({ bars }: { bars: readonly Bar[] }) {
  const largest = Math.max(...bars.map(({ share }) => share));
  return (
    <ul className="bars">
      {numbered(bars).map(([key, { name, share }]) => (
        <li key={key}>
          <span>{name}</span>
          <Meter value={largest && share / largest} />
          <span className="number">{percent(share)}</span>
        </li>
      ))}
    </ul>
  );
}
