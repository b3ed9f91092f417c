import { label, percent, whole } from "../../core/wording.ts";
import { type Markup, plainTag, type Tag, tag } from "./markup.ts";
import type { Against, Opinions, Topic } from "./schemas.ts";
import type { SentencesQuestion } from "./sentences.ts";
import { shareRange } from "./uncertainty.ts";
import { costText, shareText } from "./wording.ts";

/** The URL of the sentences behind a count. In a file there is none. */
export type EvidenceLink = (question: Omit<SentencesQuestion, "item"> & { item?: string }) => string;

const VERDICTS = { better: "We win", worse: "We lose", level: "No clear gap", thin: "Too few" };
const CHANGES = { better: "▲ Better", worse: "▼ Worse", level: "No clear change", thin: "–" };
const ORDER = ["better", "level", "worse", "thin"];

/** The first cell of a row is its heading. A heading that starts with `#` stands over numbers. */
export function table(name: string, head: (string | false | undefined)[], rows: Markup[][]): Tag {
  const kept = <Cell>(cells: Cell[]) =>
    cells.flatMap((cell, at) => (head[at] ? [{ cell, kind: head[at].startsWith("#") ? ".numeric" : "" }] : []));
  const row = (cells: Markup[]) =>
    plainTag(
      "tr",
      kept(cells).map(({ cell, kind }, at) =>
        at === 0 ? tag("th", { scope: "row" }, cell) : plainTag(`td${kind}`, cell),
      ),
    );
  const headings = kept(head).map(({ cell, kind }) =>
    tag(`th${kind}`, { scope: "col" }, String(cell).replace("#", "")),
  );
  return tag(
    "figure.sheet",
    { "aria-label": name, tabindex: 0 },
    plainTag("table", plainTag("thead", plainTag("tr", headings)), plainTag("tbody", rows.map(row))),
  );
}

/** Our positive share with its range, and the rivals', on a line from none to all. */
function dots({ mentions, positive, rivals }: Topic): Markup {
  const x = (share: number) => Math.round(5 + 110 * share);
  const [low, high] = shareRange([positive, mentions]).map(x);
  return tag(
    "svg.dots",
    { viewBox: "0 0 120 14", "aria-hidden": "true" },
    tag("path.grid", { d: "M5 7H115" }),
    tag("rect.range", { x: low, y: 3, width: high - low, height: 8, rx: 4 }),
    rivals.mentions > 0 && tag("path.theirs", { d: `M${x(rivals.positive / rivals.mentions)} 1v12` }),
    tag("circle.solid", { cx: x(positive / mentions), cy: 7, r: 3.5 }),
  );
}

const verdictTag = (words: typeof VERDICTS, { verdict, measure }: Against): Markup => [
  plainTag(`span.verdict.${verdict}`, words[verdict]),
  measure === "complaints" && plainTag("small", verdict === "better" ? "fewer complaints" : "more complaints"),
];

/** The most mentioned topics against the rivals, from the best win to the worst loss. */
export function topicTable(
  opinions: Opinions,
  { link, most }: { link?: EvidenceLink; most?: number },
): Tag | undefined {
  const { totals, scale, period } = opinions;
  const topics = opinions.topics
    .filter(({ mentions }) => mentions > 0)
    .slice(0, most)
    .sort(
      ({ rivals: a }, { rivals: b }) =>
        ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict) || (b.gap ?? 0) - (a.gap ?? 0),
    );
  if (topics.length === 0) return undefined;
  const hasRivals = totals.rivals.reviews > 0;
  const head = [
    "Topic",
    hasRivals && "Against rivals",
    "#Mentions",
    "#Positive",
    hasRivals && "#Rivals",
    hasRivals ? "● us, | rivals" : "Range",
    "#Complaints",
    topics.some(({ cost }) => cost !== undefined) && "#They cost",
    topics.some(({ previous }) => previous && previous.verdict !== "thin") && "On the period before",
  ];
  const rows = topics.map((topic) => {
    const { feature, mentions, positive, negative, rivals, previous, cost } = topic;
    const linked = (text: string, polarity?: "positive" | "negative") =>
      link ? tag("a", { href: link({ feature, polarity, ...period }) }, text) : text;
    const theirRate = hasRivals ? `, rivals ${shareText(rivals.negative, totals.rivals.reviews)}` : "";
    return [
      label(feature),
      verdictTag(VERDICTS, rivals),
      linked(whole(mentions)),
      linked(percent(positive / mentions), "positive"),
      shareText(rivals.positive, rivals.mentions),
      dots(topic),
      [
        linked(whole(negative), "negative"),
        negative + rivals.negative > 0 && plainTag("small", shareText(negative, totals.reviews) + theirRate),
      ],
      cost !== undefined && scale ? costText(cost, scale) : "–",
      previous && [
        plainTag(`span.change.${previous.verdict}`, CHANGES[previous.verdict]),
        previous.verdict !== "thin" &&
          plainTag(
            "small",
            previous.measure === "positive"
              ? `was ${shareText(previous.positive, previous.mentions)} positive`
              : `${shareText(previous.negative, totals.previous?.reviews ?? 0)} complained`,
          ),
      ],
    ];
  });
  return table("Topics", head, rows);
}
