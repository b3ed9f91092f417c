import type { ExportResult } from "../../../api/answers/schemas.ts";
import { counted } from "../../../core/wording.ts";
import { setParams, useParams } from "../address.ts";
import { client } from "../client.ts";
import { Select } from "../parts/controls.tsx";
import { Card } from "../parts/page.tsx";
import { JobView } from "../parts/states.tsx";
import { Downloads, JobButton, useAskedJob } from "./job-button.tsx";
import { useMarket } from "./market.ts";
import { RankingSelect, useRanking } from "./rankings.tsx";
import { ScopeBar } from "./scope-bar.tsx";
import { useScope } from "./view-state.ts";

/** Of every item, or with `isOwn` of the portfolio. */
export function Export({ isOwn = false }) {
  const { market, noun, nouns } = useMarket();
  const params = useParams();
  const format = params.get("format") === "csv" ? ("csv" as const) : ("xlsx" as const);
  const scope = useScope();
  const whose = isOwn && { items: scope.own, portfolio: true };
  const body = {
    by: useRanking(),
    k: Number(params.get("k")) || 10,
    format,
    headings: "labels" as const,
    ...scope,
    ...whose,
  };
  const { id: job, show } = useAskedJob(body);
  return (
    <Card title="Export" lead={`${isOwn ? `Your ${nouns}’` : `Every ${noun}’s`} rivals, as a file for a spreadsheet.`}>
      {!isOwn && <ScopeBar />}
      <div className="fields">
        <RankingSelect />
        <Select
          label="Rivals for each"
          value={String(body.k)}
          options={["3", "5", "10", "25", "50"].map((n) => [n, n])}
          onChange={(k) => setParams({ k })}
        />
        <Select
          label="Kind of file"
          value={format}
          options={[
            ["xlsx", "Excel"],
            ["csv", "CSV"],
          ]}
          onChange={(kind) => setParams({ format: kind })}
        />
      </div>
      <JobButton begin={() => client.call("POST /v1/markets/{market}/exports", { market, body })} onBegun={show}>
        Prepare the file
      </JobButton>
      {job && (
        <JobView<ExportResult> id={job} doing="Preparing the file…">
          {({ rows, items }, done) => (
            <>
              <p>
                Ready: {counted(rows, "row")} for {counted(items, noun, nouns)}.
              </p>
              <Downloads job={done} />
            </>
          )}
        </JobView>
      )}
    </Card>
  );
}
