import { InputError, LimitError, NotFoundError } from "../../../core/errors.ts";
import { counted } from "../../../core/wording.ts";
import { competitors, itemDetails, type Market, portfolioIds } from "../../../markets/engine/index.ts";
import { narrowingPhrases } from "../../../markets/engine/narrowing-text.ts";
import { openHistory } from "../../../markets/service/history.ts";
import { notRivalsOf, readNotRivals } from "../../../markets/service/not-rivals.ts";
import { openServed } from "../../../markets/service/served.ts";
import { readThemeEdits } from "../../../markets/service/themes.ts";
import type { ReadingPlatform } from "../../../platform/platform.ts";
import { jsonFile } from "../files.ts";
import { WATCH_LIMITS } from "../limits.ts";
import type { PlannedSite } from "../records.ts";
import type { Following } from "../reports/report.ts";
import type { Follow } from "../settings.ts";
import { sitesOfItems } from "./item-sites.ts";
import { rankMoves, type SeenValue, type Standing, valueMoves } from "./rival-moves.ts";
import { followShifts, type SeenShifts } from "./shift-news.ts";
import { followThemes, type SeenThemes } from "./theme-news.ts";

/** What the next run compares with. */
export interface Memory extends Pick<Follow, "market" | "k" | "by" | "narrowing"> {
  standings: [item: string, Standing[]][];
  values: [rival: string, SeenValue[]][];
  /** Absent if release 0.1.0 built the market. */
  shifts?: SeenShifts;
  themes?: SeenThemes;
  reader?: string;
}

export interface Followed {
  following: Following;
  sites: PlannedSite[];
  memory?: Memory;
}

export const FOLLOWED_FILE = jsonFile<Followed>({ kind: "list of followed rivals", version: 1 });

const NAMES_IN_A_NOTE = 5;

function someOf(names: string[]): string {
  const more = names.length - NAMES_IN_A_NOTE;
  return names.slice(0, NAMES_IN_A_NOTE).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function followedItems(market: Market, follow: Follow): { found: string[]; missing: string[] } {
  const ids = [...new Set(follow.items ?? portfolioIds(market))];
  if (ids.length === 0)
    throw new InputError(`The market "${follow.market}" has no portfolio. Name the items to follow.`);
  if (ids.length > WATCH_LIMITS.followedItems) {
    throw new LimitError(
      `The portfolio has ${ids.length} items, and a watch follows up to ${WATCH_LIMITS.followedItems}.`,
    );
  }
  const isThere = (id: string): boolean => market.items.rowOf(id) !== undefined;
  const found = ids.filter(isThere);
  // Asked once, so that a ranking or a narrowing that does not fit the market is refused when it is saved.
  if (found.length > 0) competitors(market, { ...follow.narrowing, item: found[0], k: 1, by: follow.by });
  return { found, missing: ids.filter((id) => !isThere(id)) };
}

export const noSuchItems = ({ market }: Follow, ids: string[]): NotFoundError =>
  new NotFoundError(`The market "${market}" has no item with the id ${someOf(ids.map((id) => `"${id}"`))}.`);

/** Each rival of any item once: all those of rank 1, then of rank 2, and so on. */
function inOrderOfRank(lists: Standing[][]): Map<string, Standing> {
  const rivals = new Map<string, Standing>();
  for (const rival of lists.flat().sort((a, b) => a.rank - b.rank))
    if (!rivals.has(rival.id)) rivals.set(rival.id, rival);
  return rivals;
}

function followValues(market: Market, rivals: Standing[], k: number, before?: Memory["values"]) {
  const earlier = new Map(before);
  const moved: Following["values"] = [];
  const seen = rivals.map(({ id, name, rank }): Memory["values"][number] => {
    const former = earlier.get(id);
    if (former && rank > k) return [id, former];
    const now = valueMoves(former ?? [], itemDetails(market, id).values);
    for (const move of now.moves) moved.push({ rival: { id, name }, ...move });
    return [id, now.seen];
  });
  return { moved, seen };
}

const READ_ANEW = "Another release has read the market's reviews, so this run compares no ranks or opinions.";

/** What moves because another reader has read the reviews is no news. Releases 0.1.0 and 0.2.0 named none, and only the second had shifts. */
function isReadAnew({ definition, hasClosest }: Market, reader: string | undefined, before: Memory): boolean {
  const isOther = reader !== before.reader || (!reader && hasClosest === (before.shifts === undefined));
  return definition.reviews !== undefined && isOther;
}

function withoutReviews({ definition }: Market, memory: Memory): Memory {
  const isStated = ({ feature }: SeenValue) => definition.features[feature]?.type !== "opinion";
  return {
    ...memory,
    standings: [],
    shifts: [],
    themes: [],
    values: memory.values.map(([id, values]) => [id, values.filter(isStated)]),
  };
}

/** Who the followed items' rivals are now, what has moved since `before`, and which sites they have. */
export async function followRivals(platform: ReadingPlatform, follow: Follow, before?: Memory): Promise<Followed> {
  const served = await openServed(platform, follow.market);
  const { market, manifest } = served;
  const { k, by, narrowing } = follow;
  const { found, missing } = followedItems(market, follow);
  if (found.length === 0) throw noSuchItems(follow, missing);
  const notes = missing.length > 0 ? [noSuchItems(follow, missing).message] : [];
  const notRivals = await readNotRivals(platform, follow.market);
  let memory = before?.market === follow.market ? before : undefined;
  if (memory && isReadAnew(market, manifest.reader, memory)) {
    memory = withoutReviews(market, memory);
    notes.push(READ_ANEW);
  }
  const isNarrowedAlike = narrowingPhrases(memory?.narrowing).join() === narrowingPhrases(narrowing).join();
  const earlier = new Map(memory?.k === k && memory.by === by && isNarrowedAlike ? memory.standings : []);

  const standings = new Map<string, Standing[]>();
  const items = found.map((id): Following["items"][number] => {
    const exclude = [...notRivalsOf(notRivals, id), ...found];
    const answer = competitors(market, { ...narrowing, item: id, k: 2 * k, by, exclude });
    const moves = rankMoves(earlier.get(id), answer.competitors, k);
    standings.set(id, moves.standings);
    return {
      id,
      name: answer.item.name,
      rivals: answer.competitors.slice(0, k).map((rival) => ({ id: rival.id, name: rival.name })),
      entered: moves.entered,
      // That the user struck a rival off the list is no news to them.
      left: moves.left
        .filter((rival) => !exclude.includes(rival.id))
        .map((rival) => (market.items.rowOf(rival.id) === undefined ? { ...rival, gone: true } : rival)),
    };
  });

  const rivals = [...inOrderOfRank([...standings.values()]).values()];
  const values = followValues(market, rivals, k, memory?.values);
  const watched = [...found, ...rivals.filter(({ rank }) => rank <= k).map(({ id }) => id)];
  const history = await openHistory(platform, served);
  const source = { market, history, themeEdits: await readThemeEdits(platform, follow.market) };
  const { shifts, seen } = await followShifts(source, watched, memory?.shifts);
  const { themes, seen: seenThemes } = await followThemes(source, watched, memory?.themes);
  const wanted = [
    ...(items.length === 1 ? [{ id: items[0].id, name: items[0].name, isMine: true }] : []),
    ...rivals.filter(({ rank }) => rank <= k).map(({ id, name }) => ({ id, name, isMine: false })),
  ];
  const { sites, without } = sitesOfItems(market, follow.crawl && market.items.hasUrls ? wanted : []);
  if (follow.crawl && !market.items.hasUrls)
    notes.push("The market has no `url` column, so there is nothing to crawl.");
  if (without.length > 0) notes.push(`No web address for ${counted(without.length, "rival")}: ${someOf(without)}.`);
  return {
    following: {
      market: follow.market,
      version: manifest.version,
      k,
      notes,
      items,
      values: values.moved,
      shifts,
      themes,
    },
    sites,
    memory: {
      market: follow.market,
      reader: manifest.reader,
      k,
      by,
      narrowing,
      standings: [...standings],
      values: values.seen,
      shifts: market.hasClosest ? seen : undefined,
      themes: seenThemes,
    },
  };
}
