import { counted } from "../../../core/wording.ts";
import { unseenOf } from "../../../watches/service/reports/importance.ts";
import type { SiteStatus } from "../../../watches/service/reports/report.ts";
import { pathOf } from "../../../watches/service/reports/wording.ts";
import type { SiteReport, Watch } from "../../../watches/service/schemas.ts";
import { client } from "../client.ts";
import { Button } from "../parts/controls.tsx";
import { LongList, OutsideLink } from "../parts/lists.tsx";
import { useAction } from "../parts/queries.ts";
import { useMayEdit } from "../session.ts";
import { timeText } from "../words.ts";
import { Diffs } from "./diffs.tsx";

function TellMe({ watch: { name, alsoReport }, reason }: { watch: Watch; reason: Watch["alsoReport"][number] }) {
  const body = { alsoReport: [...alsoReport, reason] };
  const tell = useAction(() => client.call("PATCH /v1/watches/{watch}", { watch: name, body }));
  if (alsoReport.includes(reason))
    return <small>From the next check, these are reported. Settings can undo that.</small>;
  return (
    <p className="actions">
      <Button disabled={tell.isPending} onClick={() => tell.mutate()}>
        Tell me of these
      </Button>
    </p>
  );
}

/** The pages of a site that a run could not see, and the edits that it set aside. */
export function NotReported({ watch, site }: { watch: Watch; site: SiteStatus & Partial<SiteReport> }) {
  const { setAside = [] } = site;
  const unseen = unseenOf(site);
  const editCount = setAside.reduce((sum, { count }) => sum + count, 0);
  const mayEdit = useMayEdit();
  return (
    <>
      {unseen.length > 0 && (
        <details open={unseen.some(({ expected }) => !expected)}>
          <summary>Not seen: {counted(unseen.length, "page")}</summary>
          <LongList entries={unseen} first={4}>
            {(shown) =>
              shown.map(({ url, reason, since }) => (
                <p key={url}>
                  <OutsideLink url={url}>{pathOf(url)}</OutsideLink>
                  <small>
                    {reason.replace(`${url} `, "It ")} {since && `Missed since ${timeText(since)}.`}
                  </small>
                </p>
              ))
            }
          </LongList>
        </details>
      )}
      {editCount > 0 && (
        <details>
          <summary>Set aside: {counted(editCount, "edit")}</summary>
          {setAside.map(({ reason, why, edits }) => (
            <div key={reason} className="group">
              <h3>{why}</h3>
              <Diffs diffs={edits.map(({ url, diff }) => [{ kind: "same", text: `${pathOf(url)} · ` }, ...diff])} />
              {mayEdit && reason !== "reading" && <TellMe watch={watch} reason={reason} />}
            </div>
          ))}
        </details>
      )}
    </>
  );
}
