import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { MarketStatus } from "../../../api/markets/schemas.ts";
import { counted, listed, whole, withoutKeys } from "../../../core/wording.ts";
import type { Finding, MarketReport } from "../../../markets/indexing/report.ts";
import type { MarketDefinition } from "../../../markets/market-file/definition.ts";
import { ServiceError } from "../../api-client/service-error.ts";
import { client } from "../client.ts";
import { Button, DeleteButton } from "../parts/controls.tsx";
import { Stat } from "../parts/figures.tsx";
import { Icon } from "../parts/icon.tsx";
import { Card, Heading, Notes, numbered } from "../parts/page.tsx";
import { useAction } from "../parts/queries.ts";
import { Empty, ErrorNotice, Progress } from "../parts/states.tsx";
import { useMayEdit } from "../session.ts";
import { Sources } from "../setup/sources.tsx";
import { buildProgress } from "../setup/transfer.ts";
import { discardWorkOn } from "../setup/work.ts";
import { timeText } from "../words.ts";
import { EnoughReviews } from "./enough-reviews.tsx";

const ROLES = { items: "Items", reviews: "Reviews", segments: "Searches or survey", rivals: "Known rivals" };
const FILES_NAMED = 3;

function FindingRow({ message, examples }: Finding) {
  if (examples.length === 0) return <p>{withoutKeys(message)}</p>;
  return (
    <details>
      <summary>{withoutKeys(message)}</summary>
      <ul className="examples">
        {numbered(examples).map(([key, { file, row, column, text }]) => (
          <li key={key}>
            {text}
            <small>
              {[file, row && `row ${whole(row)}`, column && `column “${column}”`].filter(Boolean).join(", ")}
            </small>
          </li>
        ))}
      </ul>
    </details>
  );
}

function Report({ report }: { report: MarketReport }) {
  return (
    <>
      <div className="stats">
        {Object.entries(ROLES).map(([role, name]) => {
          const files = report.files.filter((file) => file.role === role);
          const rows = files.reduce((sum, file) => sum + file.rows, 0);
          return (
            files.length > 0 && (
              <Stat key={role} name={name} value={counted(rows, "row")}>
                {files.length > FILES_NAMED ? counted(files.length, "file") : listed(files.map(({ file }) => file))}
              </Stat>
            )
          );
        })}
      </div>
      <div className="pair wide-first">
        <Card title="What we noticed" lead="Everything that was left out, merged or estimated.">
          {report.findings.length === 0 && <Empty title="Nothing">Every row was used as it stands.</Empty>}
          <ul className="rows">
            {report.findings.map((finding) => (
              <li key={finding.message}>
                <FindingRow {...finding} />
              </li>
            ))}
          </ul>
        </Card>
        <div className="stack">
          {report.selfCheck && <Card title="How well the closest rivals check out" lead={report.selfCheck.message} />}
          {report.segments > 0 && <EnoughReviews report={report} />}
        </div>
      </div>
    </>
  );
}

const useRestore = ({ market, upload }: MarketStatus) =>
  useAction((version: string) =>
    client.call("POST /v1/markets/{market}/restore", { market, body: { version, ifUpload: upload } }),
  );

function Earlier({ status }: { status: MarketStatus }) {
  const restore = useRestore(status);
  if (status.earlier.length === 0) return null;
  return (
    <Card title="Earlier versions">
      <ul className="rows">
        {status.earlier.map(({ version, publishedAt, items, reviews }) => (
          <li key={version}>
            <div>
              {timeText(publishedAt)}
              <small>
                {counted(items, "item")} and {counted(reviews, "review")}
              </small>
            </div>
            <Button disabled={restore.isPending} onClick={() => restore.mutate(version)}>
              Bring back
            </Button>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Upload({ status }: { status: MarketStatus }) {
  const { state, error, version, missing = [] } = status;
  const restore = useRestore(status);
  const mayEdit = useMayEdit();
  if (state === "ready") return null;
  const lead = version && "Until a new upload is ready, answers come from the last one that was.";
  return (
    <Card
      title={state === "failed" ? "The last upload failed" : "An upload is under way"}
      lead={lead}
      actions={
        mayEdit &&
        version && (
          <Button onClick={() => restore.mutate(version)}>
            {state === "failed" ? "Dismiss" : "Cancel the upload"}
          </Button>
        )
      }
    >
      {error && <ErrorNotice error={ServiceError.of(error)} />}
      {state === "building" && <Progress {...buildProgress(status)} />}
      {state === "waiting" && (
        <Notes notes={[`Still to arrive: ${listed(missing)}. If the upload was cut short, start it again.`]} />
      )}
    </Card>
  );
}

export function MarketData({ status, definition }: { status: MarketStatus; definition?: MarketDefinition }) {
  const { market, report, publishedAt, state } = status;
  const mayEdit = useMayEdit();
  const remove = useAction(async () => {
    await client.call("DELETE /v1/markets/{market}", { market });
    discardWorkOn(market);
    navigate("/");
  });
  const download = useAction(async (served: MarketDefinition) =>
    (await import("../setup/market-file.ts")).saveMarketFile(served),
  );
  return (
    <>
      <Heading
        title={state === "ready" ? "Your market is ready" : "Your data"}
        lead={publishedAt && `Built on ${timeText(publishedAt)}.`}
        actions={
          <>
            {mayEdit && report && (
              <>
                <Link href={`/markets/${market}/add-reviews`} className="button">
                  Add reviews
                </Link>
                <Link href={`/markets/${market}/settings`} className="button">
                  Change the settings
                </Link>
              </>
            )}
            {mayEdit && (
              <Link href={`/markets/${market}/upload`} className="button">
                <Icon name="upload" />
                Upload new data
              </Link>
            )}
            {report && (
              <Link href={`/markets/${market}`} className="button primary">
                See your competitors
                <Icon name="arrow" />
              </Link>
            )}
          </>
        }
      />
      <Upload status={status} />
      {report && <Report report={report} />}
      {report && <Sources status={status} />}
      {mayEdit && <Earlier status={status} />}
      <div className="actions apart">
        {definition && (
          <Button icon="download" onClick={() => download.mutate(definition)}>
            Download the market file
          </Button>
        )}
        {mayEdit && (
          <DeleteButton
            what="this market"
            loses={`All the data of “${market}” will be erased.`}
            onDelete={remove.mutate}
          />
        )}
      </div>
    </>
  );
}
