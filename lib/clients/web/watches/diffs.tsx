import type { WordDiff } from "../../../watches/pages/report.ts";
import { LongList } from "../parts/lists.tsx";
import { numbered } from "../parts/page.tsx";

const MARKS = { same: "span", added: "ins", removed: "del" } as const;

export function Diffs({ diffs, clipped }: { diffs: WordDiff[]; clipped?: boolean }) {
  return (
    <>
      <LongList entries={diffs} first={4}>
        {(shown) =>
          numbered(shown).map(([passage, diff]) => (
            <p key={passage} className="diff">
              {numbered(diff).map(([key, { kind, text }]) => {
                const Mark = MARKS[kind];
                return <Mark key={key}>{text}</Mark>;
              })}
            </p>
          ))
        }
      </LongList>
      {clipped && <small>These edits are very long, so only their start is shown.</small>}
    </>
  );
}
