import type { ReactNode } from "react";
import { percent, whole } from "../../../core/wording.ts";
import type { Against, Mark, Opinions, Topic } from "../schemas.ts";
import { shareRange } from "../uncertainty.ts";
import { isClear } from "../verdicts.ts";
import { costText, ratingText, shareText, titleOf, VERDICTS } from "../wording.ts";
import { Evidence } from "./evidence.tsx";

const CHANGES = { better: "▲ Better", worse: "▼ Worse", level: "No clear change", thin: "–" };
const ORDER = ["better", "level", "worse", "thin"];

export interface TableColumn<Row> {
  title: string;
  cell(row: Row): ReactNode;
  kind?: "numeric" | "picture";
}

interface SheetProps<Row> {
  name: string;
  rows: Row[];
  keyOf(row: Row): string;
  /** The first heads each row. */
  columns: (TableColumn<Row> | false | undefined)[];
}

export const numeric = <Row,>(title: string, cell: TableColumn<Row>["cell"]): TableColumn<Row> => ({
  title,
  cell,
  kind: "numeric",
});

/** A figure with a remark under it. */
export const remarked = (figure: ReactNode, remark: ReactNode): ReactNode => (
  <>
    {figure}
    {remark && <small>{remark}</small>}
  </>
);

/** On a phone each row becomes a card, in which a cell shows its `data-label`. */
export function Sheet<Row>({ name, rows, keyOf, columns }: SheetProps<Row>) {
  const [first, ...rest] = columns.flatMap((column) => column || []);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a table that scrolls must be reachable by keyboard
    <figure className="sheet" aria-label={name} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {[first, ...rest].map(({ title, kind }) => (
              <th key={title} scope="col" className={kind}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              <th scope="row">{first.cell(row)}</th>
              {rest.map(({ title, cell, kind }) => (
                <td key={title} className={kind} data-label={title}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </figure>
  );
}

/** Our positive share with its range, and the rivals', on a line from none to all. */
function dots({ mentions, positive, rivals }: Topic): ReactNode {
  const x = (share: number) => Math.round(5 + 110 * share);
  const [low, high] = shareRange([positive, mentions]).map(x);
  return (
    mentions > 0 && (
      <svg className="dots" viewBox="0 0 120 14" aria-hidden="true">
        <path className="grid" d="M5 7H115" />
        <rect className="range" x={low} y={3} width={high - low} height={8} rx={4} />
        {rivals.mentions > 0 && <path className="theirs" d={`M${x(rivals.positive / rivals.mentions)} 1v12`} />}
        <circle className="solid" cx={x(positive / mentions)} cy={7} r={3.5} />
      </svg>
    )
  );
}

export function verdictBadge({ verdict, measure }: Pick<Against, "verdict"> & Partial<Against>): ReactNode {
  const reasons = {
    positive: undefined,
    mark: "by their marks",
    complaints: `${verdict === "better" ? "fewer" : "more"} complaints`,
  };
  return remarked(
    <span className={`verdict ${verdict}`}>{VERDICTS[verdict]}</span>,
    measure && isClear(verdict) && reasons[measure],
  );
}

const change = ({ verdict }: Pick<Against, "verdict">, before: ReactNode): ReactNode =>
  remarked(<span className={`change ${verdict}`}>{CHANGES[verdict]}</span>, verdict !== "thin" && before);

const byVerdict = ({ rivals: a }: Topic | Mark, { rivals: b }: Topic | Mark): number =>
  ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict) || (b.gap ?? 0) - (a.gap ?? 0);

const hasPrevious = (rows: (Topic | Mark)[]): boolean =>
  rows.some(({ previous }) => previous && previous.verdict !== "thin");

/** The topics that are talked of or have a verdict. Those that are cut for length are the least mentioned without one. */
export const shownTopics = ({ topics }: Opinions, most = topics.length): Topic[] =>
  topics.filter(({ mentions, rivals }, at) => isClear(rivals.verdict) || (mentions > 0 && at < most));

/** Topics against the rivals, from the best win to the worst loss. */
export function TopicTable({ opinions, topics = shownTopics(opinions) }: { opinions: Opinions; topics?: Topic[] }) {
  const { totals, scale, period } = opinions;
  if (topics.length === 0) return null;
  const hasRivals = totals.rivals.reviews > 0;
  const linked = ({ feature }: Topic, text: string, polarity?: "positive" | "negative") => (
    <Evidence of={{ feature, polarity, ...period }}>{text}</Evidence>
  );
  const complaints = (topic: Topic) => {
    const { negative, rivals } = topic;
    const theirs = hasRivals ? `, rivals ${shareText(rivals.negative, totals.rivals.read)}` : "";
    return remarked(
      linked(topic, whole(negative), "negative"),
      negative + rivals.negative > 0 && shareText(negative, totals.read) + theirs,
    );
  };
  const before = ({ measure, positive, negative, mentions }: Against) =>
    ({
      positive: `was ${shareText(positive, mentions)} positive`,
      complaints: `${shareText(negative, totals.previous?.read ?? 0)} complained`,
      mark: "by their marks",
    })[measure];
  return (
    <Sheet<Topic>
      name="Topics"
      rows={topics.toSorted(byVerdict)}
      keyOf={({ feature }) => feature}
      columns={[
        { title: "Topic", cell: ({ feature }) => titleOf(opinions, feature) },
        hasRivals && { title: "Against rivals", cell: ({ rivals }) => verdictBadge(rivals) },
        numeric("Mentions", (topic) => linked(topic, whole(topic.mentions))),
        numeric("Positive", (topic) =>
          topic.share === undefined ? "–" : linked(topic, percent(topic.share), "positive"),
        ),
        hasRivals && numeric("Rivals", ({ rivals }) => shareText(rivals.positive, rivals.mentions)),
        { title: hasRivals ? "● us, | rivals" : "Range", cell: dots, kind: "picture" },
        numeric("Complaints", complaints),
        scale &&
          topics.some(({ cost }) => cost !== undefined) &&
          numeric("They cost", ({ cost }) => (cost === undefined ? "–" : costText(cost, scale))),
        hasPrevious(topics) && {
          title: "On the period before",
          cell: ({ previous }) => previous && change(previous, before(previous)),
        },
      ]}
    />
  );
}

/** The marks that reviewers gave, against the rivals'. A mark that has a topic shares its verdict. */
export function MarkTable({ opinions }: { opinions: Opinions }) {
  const marks = opinions.marks.filter(({ rated }) => rated > 0);
  if (marks.length === 0) return null;
  const hasRivals = marks.some(({ rivals }) => rivals.rated > 0);
  const mean = ({ feature }: Mark, of: Pick<Mark, "rating"> = {}) => ratingText(of, opinions.markScales[feature]);
  const judged = (mark: Mark) => opinions.topics.find(({ feature }) => feature === mark.feature) ?? mark;
  return (
    <Sheet<Mark>
      name="Marks"
      rows={marks.sort((a, b) => byVerdict(judged(a), judged(b)))}
      keyOf={({ feature }) => feature}
      columns={[
        { title: "Their mark for", cell: ({ feature }) => titleOf(opinions, feature) },
        hasRivals && {
          title: "Against rivals",
          cell: (mark) => verdictBadge({ verdict: judged(mark).rivals.verdict }),
        },
        numeric("Reviewers", ({ rated }) => whole(rated)),
        numeric("Us", (mark) => mean(mark, mark)),
        hasRivals && numeric("Rivals", (mark) => mean(mark, mark.rivals)),
        numeric("Market", (mark) => mean(mark, mark.market)),
        hasPrevious(marks) && {
          title: "On the period before",
          cell: (mark) => mark.previous && change(mark.previous, `was ${mean(mark, mark.previous)}`),
        },
      ]}
    />
  );
}
