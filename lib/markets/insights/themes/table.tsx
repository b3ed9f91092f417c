import type { ReactNode } from "react";
import { capital, percent, whole } from "../../../core/wording.ts";
import { periodText } from "../periods.ts";
import type { Opinions, Theme } from "../schemas.ts";
import { isClear } from "../verdicts.ts";
import { Evidence } from "../views/evidence.tsx";
import { numeric, remarked, Sheet, verdictBadge } from "../views/tables.tsx";
import { costText, titleOf } from "../wording.ts";
import { isGrowing } from "./wording.ts";

const TRENDS = { new: "▲ New", rising: "▲ Rising", falling: "▼ Falling" };

interface ThemeTableProps {
  name: string;
  themes: Theme[];
  opinions: Opinions;
  /** What the app lets a user do with a theme. */
  controls?(theme: Theme): ReactNode;
}

function trendCell(theme: Theme): ReactNode {
  const { trend, polarity } = theme;
  const way = isGrowing(theme) === (polarity === "positive") ? "better" : "worse";
  return trend
    ? remarked(
        <span className={`change ${way}`}>{TRENDS[trend.direction]}</span>,
        `since ${periodText(trend.since, "short")}`,
      )
    : "–";
}

export function ThemeTable({ name, themes, opinions, controls }: ThemeTableProps) {
  const { totals, scale, period } = opinions;
  const hasRivals = totals.rivals.read > 0;
  if (themes.length === 0) return null;
  return (
    <Sheet<Theme>
      name={name}
      rows={themes}
      keyOf={({ id }) => id}
      columns={[
        {
          title: name,
          cell: (theme) =>
            remarked(<bdi>{capital(theme.name)}</bdi>, theme.feature ? titleOf(opinions, theme.feature) : "No topic"),
        },
        numeric("Reviews", ({ id, reviews }) => <Evidence of={{ theme: id, ...period }}>{whole(reviews)}</Evidence>),
        numeric("Of ours", ({ share }) => percent(share)),
        hasRivals && numeric("Of rivals'", ({ rivalsShare = 0 }) => percent(rivalsShare)),
        themes.some(({ verdict }) => isClear(verdict)) && {
          title: "Against rivals",
          cell: ({ verdict }) => (isClear(verdict) ? verdictBadge({ verdict }) : "–"),
        },
        scale &&
          themes.some(({ cost }) => cost !== undefined) &&
          numeric("It costs", ({ cost }) => (cost === undefined ? "–" : costText(cost, scale))),
        themes.some(({ trend }) => trend) && { title: "Lately", cell: trendCell },
        controls && { title: "Change", cell: controls },
      ]}
    />
  );
}
