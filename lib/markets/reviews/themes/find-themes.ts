import { createHash } from "node:crypto";
import { clusters } from "../clustering.ts";
import { centroidOf, cosine } from "../encoding/stored-vectors.ts";
import { MAX_THEMES } from "../limits.ts";
import { centreOf, groupsOf, tableOf } from "./grouping.ts";
import { asName, fitAsName } from "./names.ts";
import { whiteningOf } from "./whitening.ts";

/** Cosines of whitened vectors. */
const LEAST = {
  /** On average between the wordings of two groups, for them to be joined. */
  members: 0.38,
  /** Between the centres of two groups, for the same. */
  centres: 0.56,
  /** Between a stray wording and the centre of the group that takes it in. */
  strays: 0.52,
  /** Between a remark and the centre of its theme. */
  belonging: 0.65,
  /** Between a theme's centres in two versions of a market. */
  identity: 0.7,
};
/** Vectors that too few remarks have whitened all lie closer together, so each of those is up to this much higher. */
const UNWHITENED = 0.04;
const WHITENED_FROM = 1000;
/** The cosine from which two groups say the same, between centres that are not whitened. */
const TWINS = 0.87;
const FEWEST_REMARKS = 3;
/** The mean generality from which a group only passes a verdict: "Worst app ever". */
const VERDICT = 0.42;
/** The share of its remarks that puts a theme under a topic. */
const OF_A_TOPIC = 0.4;
/** Text in a language that the model lacks lies together whatever it says. Such a group has no topic, and less than this in the main language. */
const IN_MAIN_LANGUAGE = 0.15;

/** All the remarks of one side that have the same words. */
export interface Wording {
  text: string;
  /** 1 for praise, and -1 for a complaint. */
  sign: number;
  uses: number;
  isInMainLanguage: boolean;
  opensSentence: boolean;
  /** The chance that it is of that side. */
  confidence: number;
  meaning: Int8Array;
  /** The cosine of what it is about with "overall". */
  generality: number;
  /** For each topic that it judges, in how many of its uses. */
  topics: Map<string, number>;
}

export interface FoundTheme {
  /** It stays through later versions of the market. */
  id: string;
  name: string;
  sign: number;
  topic?: string;
  /** The mean meaning of its wordings, not whitened. A theme that another reader found has none. */
  centre?: Int8Array;
}

export interface FoundThemes {
  themes: FoundTheme[];
  /** The position of a remark's theme, and how near to its centre it lies. */
  themeOf(meaning: Int8Array, sign: number): { at: number; nearness: number } | undefined;
}

type Member = Wording & { vector: Int8Array };
type Candidate = Partial<FoundTheme> & { centre: Int8Array; vector: Int8Array };

const total = (members: readonly Wording[], value: (member: Wording) => number = () => 1): number =>
  members.reduce((sum, member) => sum + member.uses * value(member), 0);

function topicOf(members: readonly Wording[]): string | undefined {
  const votes = new Map<string, number>();
  for (const { topics } of members)
    for (const [topic, uses] of topics) votes.set(topic, (votes.get(topic) ?? 0) + uses);
  const [best] = [...votes].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
  return best && best[1] >= OF_A_TOPIC * total(members) ? best[0] : undefined;
}

function isCause(members: readonly Wording[]): boolean {
  const uses = total(members);
  const isUnderstood = total(members, (one) => Number(one.isInMainLanguage)) >= IN_MAIN_LANGUAGE * uses;
  return (
    uses >= FEWEST_REMARKS &&
    total(members, ({ generality }) => generality) < VERDICT * uses &&
    (isUnderstood || topicOf(members) !== undefined)
  );
}

const meaningOf = (members: readonly Wording[]): Int8Array => centroidOf(members.map(({ meaning }) => meaning));

/** Whitening shrinks what a market says most, which pulls apart the wordings of its commonest complaint. */
function withoutTwins(groups: Member[][]): Member[][] {
  const centres = groups.map((group) => ({ vector: meaningOf(group) }));
  const table = tableOf(centres);
  const twins = clusters(groups.length, (at) => table.cosines(centres[at].vector, at), TWINS);
  return twins.map((positions) => positions.flatMap((at) => groups[at]));
}

function nameOf(members: readonly Member[]): string {
  const centre = centreOf(members);
  const inMain = members.filter(({ isInMainLanguage }) => isInMainLanguage);
  const names = (inMain.length > 0 ? inMain : members).map((member) => {
    const name = asName(member.text);
    return { name, fit: cosine(member.vector, centre) + fitAsName(name, member) };
  });
  return names.reduce((a, b) => (b.fit > a.fit ? b : a)).name;
}

/** A group that continues one earlier theme takes its id and name. Any other earlier theme stays as it was. */
function withIdentities(fresh: Candidate[], earlier: Candidate[], least: number): Candidate[] {
  const table = tableOf(fresh);
  const heirs = earlier.map(({ vector }) => table.nearest(vector)).map((to) => (to.nearness >= least ? to.at : -1));
  const hasOneForebear = (heir: number) => heir >= 0 && heirs.indexOf(heir) === heirs.lastIndexOf(heir);
  return [
    ...earlier.map((theme, at) => (hasOneForebear(heirs[at]) ? { ...theme, ...fresh[heirs[at]] } : theme)),
    ...fresh.filter((_, at) => !heirs.includes(at)),
  ];
}

/** The specific causes of praise and complaint among a market's wordings. Those of `earlier` keep their ids and names. */
export function findThemes(wordings: readonly Wording[], earlier: readonly FoundTheme[] = []): FoundThemes {
  const sides = [-1, 1].map((sign) => ({ sign, said: wordings.filter((wording) => wording.sign === sign) }));
  const { apply, strength } = whiteningOf(
    sides.flatMap(({ said }) => said.slice(0, WHITENED_FROM).map(({ meaning }) => meaning)),
  );
  const least = (key: keyof typeof LEAST) => LEAST[key] + UNWHITENED * (1 - strength);
  const at = (centre: Int8Array): Candidate => ({ centre, vector: apply(centre) });
  const ids = new Set(earlier.map(({ id }) => id));
  const newId = (seed: string): string => {
    const id = createHash("sha256").update(seed).digest("hex").slice(0, 8);
    return ids.size < ids.add(id).size ? id : newId(id);
  };

  const [complaints, praise] = sides.map(({ sign, said }) => {
    const members = said.map((wording): Member => ({ ...wording, vector: apply(wording.meaning) }));
    const closeness = { members: least("members"), centres: least("centres"), strays: least("strays") };
    const fresh = withoutTwins(groupsOf(members, closeness).filter(isCause))
      .sort((a, b) => total(b) - total(a))
      .slice(0, MAX_THEMES)
      .map((group) => at(meaningOf(group)));
    const known = earlier.flatMap((theme) => {
      const centre = theme.centre ?? said.find(({ text }) => asName(text) === theme.name)?.meaning;
      return centre && theme.sign === sign ? { ...theme, ...at(centre) } : [];
    });
    const candidates = withIdentities(fresh, known, least("identity")).map((one) => ({ ...one, held: [] as Member[] }));
    const table = tableOf(candidates);
    for (const member of members) {
      const { at, nearness } = table.nearest(member.vector);
      if (nearness >= least("belonging")) candidates[at].held.push(member);
    }
    return candidates
      .filter(({ id, held }) => (id ? held.length > 0 : isCause(held)))
      .sort((a, b) => total(b.held) - total(a.held))
      .slice(0, MAX_THEMES)
      .map(({ centre, vector, held, name = nameOf(held), id = newId(`${sign} ${name}`) }) => ({
        vector,
        theme: { id, name, sign, topic: topicOf(held), centre },
      }));
  });
  const tables = [complaints, praise].map(tableOf);
  const belonging = least("belonging");
  return {
    themes: [...complaints, ...praise].map(({ theme }) => theme),
    themeOf(meaning, sign) {
      const { at, nearness } = tables[sign < 0 ? 0 : 1].nearest(apply(meaning));
      return nearness >= belonging ? { at: at + (sign < 0 ? 0 : complaints.length), nearness } : undefined;
    },
  };
}
