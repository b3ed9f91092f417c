import type { Command } from "commander";
import type { VersusReply } from "../../../api/answers/schemas.ts";
import { counted, percent, sampledPercent } from "../../../core/wording.ts";
import type { Sentences } from "../../../markets/engine/schemas/answers.ts";
import type { Value } from "../../../markets/engine/schemas/items.ts";
import { languageName } from "../../../markets/insights/wording.ts";
import { serviceCommand } from "../options.ts";
import { withService } from "../service.ts";
import { printResult, table } from "../terminal.ts";
import { findId, narrowingOf, type RankingFlags, withScopeOptions } from "./asking.ts";
import {
  amongLine,
  approximateLine,
  ESTIMATE_KEY,
  filled,
  HEAD_TO_HEAD,
  itemTitle,
  lines,
  oneLine,
  paragraphs,
  shareColumn,
  sharedNeeds,
  valueText,
} from "./tables.ts";

const SEGMENTS_SHOWN = 8;
const VALUES_SHOWN = 8;
const WINNERS = { item: "you", rival: "rival", tie: "", unknown: "", mixed: "each in part" };
const SIDES = [
  ["item", "you"],
  ["rival", "the rival"],
] as const;

function cellText(value: Value): string {
  if (Array.isArray(value.value) && value.value.length > 3) return counted(value.value.length, "value");
  return value.mentions ? `${value.text} (${value.positive} of ${value.mentions} positive)` : valueText(value);
}

function renderFeatures({ features, standing }: VersusReply): string {
  const exclusive = features.flatMap(({ feature, item, rival, onlyItem = [], onlyRival = [] }) => {
    if ([item, rival].every(({ value }) => !Array.isArray(value) || value.length <= 3)) return [];
    return [onlyItem, onlyRival].flatMap((values, side) => {
      const more = values.length > VALUES_SHOWN ? ` and ${values.length - VALUES_SHOWN} more` : "";
      const listed = oneLine(values.slice(0, VALUES_SHOWN).join(", "));
      return values.length > 0 ? `${feature}, only ${SIDES[side][1]}: ${listed}${more}` : [];
    });
  });
  return lines(
    table(features, [
      { title: "Feature", cell: ({ feature }) => feature },
      ...(standing ? [shareColumn<VersusReply["features"][number]>("Needed by", ({ share }) => share)] : []),
      { title: "You", cell: ({ item }) => cellText(item), width: 36 },
      { title: "Rival", cell: ({ rival }) => cellText(rival), width: 36 },
      { title: "Better", cell: ({ winner }) => WINNERS[winner] },
      { title: "Usual here", cell: ({ usual }) => usual },
    ]),
    ...exclusive,
    features.some(({ item, rival }) => item.estimate || rival.estimate) && ESTIMATE_KEY,
  );
}

function renderSegments({ segments }: VersusReply): string {
  if (segments.length === 0) return "They have no customer in common.";
  const { common, rest } = sharedNeeds(segments);
  const listed = table(segments, [
    {
      title: common ? "And" : "Needs",
      cell: ({ needs, others }) => (others ? `(${counted(others, "smaller segment")})` : rest(needs)),
      width: 80,
    },
    shareColumn("Customers", ({ share }) => share),
    shareColumn("Part of overlap", ({ overlap }) => overlap),
  ]);
  return lines(`They fight most over customers who need${common ? ` ${common}` : ":"}`, listed);
}

function renderExclusive({ only }: VersusReply): string | false {
  if (!only) return false;
  return lines(
    ...SIDES.flatMap(([side, who]) => {
      const largest = only[side].leads.slice(0, 3);
      const which = largest.length === 0 ? "." : ", for being better on:";
      return [
        `Only ${who} can serve ${percent(only[side].share)} of customers${which}`,
        ...largest.map(({ need, share }) => `${percent(share).padStart(8)}  ${oneLine(need)}`),
      ];
    }),
  );
}

function renderSentences({ features }: VersusReply): string | false {
  const quotes = (who: string, sentences: Sentences) =>
    (["praise", "complaints"] as const).flatMap((side) => {
      const language = languageName(sentences.languages[side][0]);
      const line = (text: string) =>
        `  ${who} ${side === "praise" ? "+" : "-"} ${oneLine(text)}${language ? ` [${language}]` : ""}`;
      return sentences[side].slice(0, 1).map(line);
    });
  const said = features.flatMap(({ feature, sentences }) => {
    const both = sentences ? [...quotes("you  ", sentences.item), ...quotes("rival", sentences.rival)] : [];
    return both.length > 0 ? [feature, ...both] : [];
  });
  return said.length > 0 && lines("What reviewers say", ...said);
}

function renderFactors({ alike, closenessAbove, likeness }: VersusReply): string | false {
  if (alike === undefined || !likeness) return false;
  const above = closenessAbove === undefined ? "" : `, closer to you than ${sampledPercent(closenessAbove)} of items`;
  return lines(
    `${sampledPercent(alike)} alike${above}.`,
    table(likeness, [
      { title: "Factor", cell: ({ factor }) => factor },
      {
        title: "Likeness",
        cell: ({ value, estimate }) => (estimate ? `~${sampledPercent(value)}` : percent(value)),
        align: "right",
      },
      ...filled(likeness, [{ title: "Weight", cell: ({ weight }) => (weight === 1 ? "" : weight) }]),
      { title: "The rival", cell: ({ text }) => text },
    ]),
  );
}

function renderCustomers(answer: VersusReply): string | false {
  const { standing, overlap = 0, contested = 0, rivalContested = 0, closerThan = 0 } = answer;
  if (!standing) return false;
  const estimates = [...answer.item.estimates, ...answer.rival.estimates];
  return lines(
    amongLine(answer.among),
    `Both can serve ${percent(overlap)} of customers: ${percent(contested)} of yours ` +
      `(usual here: ${percent(standing.usual.contested)}), and ${percent(rivalContested)} of the rival's.`,
    `Head to head: ${HEAD_TO_HEAD.cell({ ...answer, estimates }, 0)}, more than with ${sampledPercent(closerThan)} of items.`,
    approximateLine(answer),
  );
}

function renderVersus(answer: VersusReply): string {
  const { outOfScope } = answer;
  return paragraphs(
    lines(
      `You:   ${itemTitle(answer.item)}`,
      `Rival: ${itemTitle(answer.rival)}`,
      outOfScope.length > 0 &&
        `The rival is out of your scope. It fails: ${outOfScope.map(({ text }) => text).join("; ")}.`,
    ),
    renderFactors(answer),
    renderCustomers(answer),
    answer.features.length > 0 && renderFeatures(answer),
    answer.standing && renderSegments(answer),
    renderExclusive(answer),
    renderSentences(answer),
  );
}

export function addVersusCommand(program: Command): void {
  withScopeOptions(serviceCommand(program, "versus <market> <item> <rival>", "show why two items compete")).action(
    (market: string, item: string, rival: string, options: RankingFlags) =>
      withService(options, async (client) => {
        const query = {
          item: await findId(client, market, item),
          rival: await findId(client, market, rival),
          ...narrowingOf(options),
          notRivals: options.notRivals,
          segments: options.json ? undefined : SEGMENTS_SHOWN,
        };
        printResult(options, await client.call("GET /v1/markets/{market}/versus", { market, query }), renderVersus);
      }),
  );
}
