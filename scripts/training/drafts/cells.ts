/* Made-up cells. Each kind of cell has a role, and several ways of being written, of which a column takes one. */

import type { Role } from "../../../lib/markets/draft/roles/roles.ts";
import phrases from "./phrases.json" with { type: "json" };

export const LISTS = Object.fromEntries(
  Object.entries(phrases.lists).map(([name, list]) => [name, list.split("|")]),
) as Record<keyof typeof phrases.lists, string[]>;

export class Dice {
  readonly random: () => number;
  constructor(random: () => number) {
    this.random = random;
  }
  chance = (share: number): boolean => this.random() < share;
  between = (low: number, high: number): number => low + Math.floor(this.random() * (high - low + 1));
  /** As likely in each order of magnitude. */
  sized = (low: number, high: number): number => Math.floor(low * ((high + 1) / low) ** this.random());
  pick = <Value>(values: readonly Value[]): Value => values[this.between(0, values.length - 1)];
  /** The earlier values come more often. */
  skewed = <Value>(values: readonly Value[]): Value => values[Math.floor(values.length * this.random() ** 2)];
  some = <Value>(values: readonly Value[], count: number): Value[] => {
    const left = [...values];
    return Array.from(
      { length: Math.min(count, left.length) },
      () => left.splice(this.between(0, left.length - 1), 1)[0],
    );
  };
}

/** What is true of one row, whichever columns show it. */
export interface Facts {
  row: number;
  item: number;
  /** From 0 for the worst opinion to 1 for the best. */
  mood: number;
  time: number;
  /** The review's sentences, each a side and a position in its list. */
  said: [side: "praise" | "complaint", at: number][];
}

type Writer = (facts: Facts) => string | number;

export interface CellKind {
  role: Role;
  /** The cell is the same in all of an item's rows. */
  isItems?: boolean;
  /** The chance that a column of this kind has many empty cells. */
  gaps?: number;
  make(dice: Dice, language: string): Writer;
}

const DAY_MS = 86_400_000;
const LAST_DAY = Date.UTC(2025, 10, 20);

const madeUpWord = (number: number): string => [...String(number)].map((digit) => "aeiounrstl"[Number(digit)]).join("");

function sentence([side, at]: Facts["said"][number], language: string): string {
  const list = (phrases[side] as Record<string, string[]>)[language];
  return list[at % list.length];
}

const review = ({ said }: Facts, language: string): string => said.map((one) => sentence(one, language)).join(". ");

function writing(side?: "praise" | "complaint"): CellKind["make"] {
  return (dice, language) => {
    const [story, filler, most] = [dice.pick([0, 0.3, 0.8]), dice.pick([0, 0, 0.25]), dice.pick([1, 3, 9])];
    // The lists are short, but real reviews seldom repeat.
    const fresh = dice.pick([0, 0.7, 1, 1, 1, 1, 1, 1]);
    return (facts) => {
      if (side && dice.chance(side === "praise" ? filler / 5 : filler)) return dice.pick(["Nothing", "None really"]);
      const said = side
        ? Array.from({ length: dice.between(1, most) }, (): Facts["said"][number] => [side, dice.between(0, 27)])
        : facts.said;
      const opening =
        language === "en" && dice.chance(side ? story / 3 : story) ? `${dice.pick(LISTS.narrative)}. ` : "";
      const text = opening + review({ ...facts, said }, language);
      return text.length > 15 && dice.chance(fresh) ? `${text}. ${madeUpWord(facts.row)}` : text;
    };
  };
}

function dated(timeOf: (facts: Facts, dice: Dice) => number): CellKind["make"] {
  return (dice) => {
    const form = dice.pick<(date: Date) => string | number>([
      (date) => date.toISOString(),
      (date) => date.toISOString().slice(0, 10),
      (date) => date.toISOString().slice(0, 19).replace("T", " "),
      (date) => `${date.getUTCDate()}/${date.getUTCMonth() + 1}/${date.getUTCFullYear()}`,
      (date) => date.toUTCString().slice(5, 16),
      (date) => date.toUTCString().slice(8, 16),
      (date) => (dice.chance(0.1) ? "Yesterday" : `Reviewed in Canada on ${date.toUTCString().slice(5, 16)}`),
      (date) => Math.floor(date.getTime() / 1000),
    ]);
    return (facts) => form(new Date(timeOf(facts, dice)));
  };
}

/** A mark from 1 to `top` that follows the mood. */
const mark = ({ mood }: Facts, top: number, noise = 0): number =>
  Math.max(1, Math.min(top, Math.round(1 + (top - 1) * (mood + noise))));

function coded(dice: Dice): (at: number) => string | number {
  const [start, step, length] = [dice.sized(1, 1e10), dice.sized(1, 5000), dice.between(6, 30)];
  const scrambled = (at: number) =>
    (Math.imul(at + start, 2_654_435_761) >>> 0).toString(36).repeat(5).slice(0, length);
  return dice.pick([
    (at) => at + 1,
    (at) => start + at * step,
    (at) => start + ((at * 7919) % 10_007),
    (at) => `p${at}`,
    (at) => `B0${scrambled(at).toUpperCase()}`,
    (at) => `${scrambled(at)}-${at}`,
  ]);
}

/** Different values for different positions. Those past the list take a number. */
function numbered(dice: Dice, list: readonly string[]): (at: number) => string {
  const names = dice.some(list, list.length);
  const endings = ["", " Plus", " Central", " 2", " West", " Pro", " & Co", " Mini"];
  return (at) => {
    const round = Math.floor(at / names.length);
    return names[at % names.length] + (endings[round] ?? ` ${round}`);
  };
}

function oneOf(list: readonly string[], fewest = 2): CellKind["make"] {
  return (dice) => {
    const values = dice.some(list, dice.between(fewest, list.length));
    return () => dice.skewed(values);
  };
}

function several(list: readonly string[]): CellKind["make"] {
  return (dice) => {
    const [joint, most] = [dice.pick([", ", "|", "json"]), dice.pick([2, 4, 12])];
    return () => {
      const values = dice.some(list, dice.between(1, most));
      return joint === "json" ? JSON.stringify(values) : values.join(joint);
    };
  };
}

function flag(isSet?: (facts: Facts, dice: Dice) => boolean): CellKind["make"] {
  return (dice) => {
    const [words, share] = [dice.pick(["true false", "Yes No", "1 0", "t f", "Y N", "x "]).split(" "), dice.random()];
    return (facts) => words[(isSet ? isSet(facts, dice) : dice.chance(share)) ? 0 : 1];
  };
}

const money: CellKind["make"] = (dice) => {
  const size = dice.sized(3, 300_000);
  const form = dice.pick(["#", "#", "#", "#.99", "#.0", "$#", "$#.00", "# €", "€ #", "₹#", "# TL"]);
  return () => form.replace("#", String(dice.sized(size, 8 * size)));
};

const counted: CellKind["make"] = (dice) => {
  const [most, zeros] = [dice.sized(3, 100_000), dice.pick([0, 1])];
  return () => dice.sized(1, most) - zeros;
};

const paragraph =
  (list: readonly string[]): CellKind["make"] =>
  (dice) => {
    const most = dice.pick([1, 3, 8]);
    return ({ row }) => `${dice.some(list, dice.between(1, most)).join(". ")}. ${most > 1 ? row : ""}`;
  };

const address =
  (path: string, ending = ""): CellKind["make"] =>
  (dice) => {
    const [code, end] = [coded(dice), dice.pick([ending, ending, ""])];
    return ({ row }) => `https://site.example/${path}/${code(row)}${end}`;
  };

const people: CellKind["make"] = (dice) => {
  const [name, isHandle, pool] = [numbered(dice, LISTS.person), dice.chance(0.3), dice.sized(40, 3000)];
  return () =>
    isHandle
      ? `user${dice.between(1, pool)}`
      : name(dice.between(0, pool)).replace(
          / (?:Plus|Central|West|Pro|& Co|Mini|\d+)$/,
          (end) => ` ${String.fromCharCode(65 + ((end.length * 7 + Number(end.replace(/\D/g, ""))) % 26))}.`,
        );
};

const code: CellKind["make"] = (dice) => {
  const codeOf = coded(dice);
  return ({ row }) => codeOf(row);
};

const drawnCode =
  (fewest: number, most: number): CellKind["make"] =>
  (dice) => {
    const [codeOf, pool] = [coded(dice), dice.sized(fewest, most)];
    return () => codeOf(dice.between(0, pool));
  };

const ago: CellKind["make"] = (dice) => () =>
  `${dice.between(2, 11)} ${dice.pick(["days", "weeks", "months", "years"])} ago`;
const degrees =
  (limit: number): CellKind["make"] =>
  (dice) => {
    const centre = (2 * dice.random() - 1) * limit;
    return () => (centre + dice.random()).toFixed(dice.between(4, 7));
  };
const either =
  (...makers: CellKind["make"][]): CellKind["make"] =>
  (dice, language) =>
    dice.pick(makers)(dice, language);

const ofItem = (role: Role, make: CellKind["make"], gaps = 0.15): CellKind => ({ role, make, gaps, isItems: true });
const ofRow = (role: Role, make: CellKind["make"], gaps = 0.15): CellKind => ({ role, make, gaps });

/** By the names that the layouts use. */
export const CELL_KINDS: Record<string, CellKind> = {
  id: ofItem(
    "id",
    (dice) => {
      const slug = numbered(dice, LISTS.business);
      const codeOf = dice.chance(0.2) ? (at: number) => slug(at).toLowerCase().replaceAll(" ", "-") : coded(dice);
      return ({ item }) => codeOf(item);
    },
    0,
  ),
  name: ofItem(
    "name",
    (dice) => {
      const name = numbered(
        dice,
        dice.pick([LISTS.business, LISTS.business, LISTS.product, LISTS.product, LISTS.brand]),
      );
      const form = dice.random();
      if (form < 0.04) return ({ item }) => item + 1;
      return ({ item }) => (form < 0.2 ? name(item).toLowerCase().replaceAll(" ", "-") : name(item));
    },
    0,
  ),
  url: ofItem(
    "url",
    (dice) => {
      const slug = numbered(dice, LISTS.business);
      const [codeOf, isLong] = [coded(dice), dice.chance(0.5)];
      return ({ item }) =>
        `https://site.example/${encodeURIComponent(slug(item))}${isLong ? `/goods-and-services/p/${codeOf(item)}` : ""}`;
    },
    0,
  ),
  about: ofItem("about", paragraph(LISTS.about), 0.4),
  brand: ofItem("brand", oneOf(LISTS.brand)),
  owner: ofItem(
    "owner",
    either(
      drawnCode(5, 200),
      drawnCode(5, 200),
      oneOf(LISTS.business),
      (dice) =>
        ({ item }) =>
          dice.between(1, 1 + item / 2),
    ),
  ),
  parent: ofItem("owner", drawnCode(20, 300)),
  kind: ofItem("kind", oneOf(LISTS.kind)),
  kinds: ofItem("kind", several(LISTS.kind)),
  price: ofItem("price", money, 0.3),
  band: ofItem("price", oneOf(["$", "$$", "$$$", "$$$$"]), 0.5),
  oprice: ofItem("other", money, 0.5),
  cur: ofItem("currency", oneOf(["USD", "EUR", "GBP"], 1)),
  lat: ofItem("lat", degrees(60)),
  lon: ofItem("lon", degrees(170)),
  town: ofItem("town", oneOf(LISTS.town, 1)),
  addr: ofItem("address", (dice) => () => `${dice.between(1, 200)} ${dice.pick(LISTS.street)}`),
  zip: ofItem("address", (dice) => () => dice.between(10_000, 10_090)),
  region: ofItem("address", either(oneOf(LISTS.town, 1), oneOf(LISTS.country, 1))),
  fame: ofItem("fame", (dice) => {
    const most = dice.sized(50, 100_000);
    return () => dice.sized(1, most);
  }),
  score: ofItem(
    "score",
    (dice) => {
      const [top, steps] = [dice.pick([5, 5, 5, 10, 100]), dice.pick([2, 10, 10, 100])];
      return () => Math.round(top * (1 - dice.random() ** 2 / 2) * steps) / steps;
    },
    0.3,
  ),
  num: ofItem(
    "feature",
    (dice) => {
      const [size, range, unit, digits] = [
        dice.sized(1, 2000),
        dice.sized(3, 100),
        dice.pick(["", "", "", "", " GB", " kg", " min"]),
        dice.pick([0, 0, 0, 1, 2, 3]),
      ];
      const [start, isSmall] = [dice.pick([0, 1]), dice.chance(0.3)];
      if (dice.chance(0.3)) return () => (dice.chance(start / 2) ? 0 : (size * dice.random() ** 6).toFixed(digits));
      if (dice.chance(0.07)) return () => dice.between(1995, 2025);
      return () =>
        isSmall ? dice.sized(1, 8) - start : (size * range ** (dice.random() - 0.5)).toFixed(digits) + unit;
    },
    0.3,
  ),
  class: ofItem("feature", (dice) => () => dice.between(1, 5)),
  has: ofItem("feature", flag()),
  opt: ofItem("feature", either(oneOf(LISTS.option), oneOf(LISTS.option), oneOf(LISTS.kind), oneOf(LISTS.trait)), 0.3),
  list: ofItem("feature", several(LISTS.option), 0.3),
  count: ofItem("other", counted),
  idate: ofItem(
    "other",
    dated((_, dice) => LAST_DAY - dice.sized(1, 3000) * DAY_MS),
  ),
  pic: ofItem("other", address("media", ".jpg")),
  iflag: ofItem("other", flag()),
  icode: ofItem("other", code, 0.4),
  icodes: ofItem("other", several(["B01X4", "B07Q2", "C9911", "D20K8", "77120", "A5Z31"])),
  status: ofItem("other", oneOf(LISTS.status, 1)),
  hours: ofItem("other", (dice) => () => `${dice.between(6, 11)}am to ${dice.between(5, 11)}pm (Mon-Sun)`),
  phone: ofItem("personal", (dice) => () => `+1 555 ${dice.between(100, 999)} ${dice.between(1000, 9999)}`),
  quote: ofItem("aside", writing()),

  text: ofRow("text", writing(), 0.3),
  pro: ofRow("liked", writing("praise"), 0.4),
  con: ofRow("disliked", writing("complaint"), 0.4),
  title: ofRow(
    "title",
    either(
      oneOf(LISTS.headline, 8),
      (dice) =>
        ({ row }) =>
          `${dice.pick(LISTS.headline)}${"!".repeat(row % 5)}${".".repeat(row % 7)}`,
      (dice, language) =>
        ({ mood }) =>
          sentence([mood > 0.5 ? "praise" : "complaint", dice.between(0, 27)], language),
    ),
    0.3,
  ),
  trans: ofRow(
    "copy",
    (dice, language) => {
      const other = language === "en" ? dice.pick(["en", "de", "es"]) : "en";
      return (facts) =>
        review({ ...facts, said: facts.said.map(([side, at]) => [side, language === "en" ? at : at % 4]) }, other);
    },
    0.5,
  ),
  clean: ofRow("copy", (_, language) => (facts) => review(facts, language).toLowerCase()),
  same: ofRow("copy", (_, language) => (facts) => review(facts, language)),
  preview: ofRow("copy", (_, language) => (facts) => `${review(facts, language).slice(0, 60)}...`),
  reply: ofRow("reply", paragraph(LISTS.reply), 0.9),
  note: ofRow("aside", paragraph(LISTS.aside), 0.8),
  notice: ofRow("aside", oneOf(LISTS.aside.slice(3, 6))),
  rid: ofRow("reviewId", code, 0),
  who: ofRow("reviewer", people),
  uid: ofRow("reviewer", drawnCode(100, 100_000), 0),
  ulink: ofRow("reviewer", address("profile"), 0),
  stars: ofRow("rating", (dice) => {
    const form = dice.pick(["#", "#", "#", "#", "#.0", "#.0", "#/5", "# stars", "half"]);
    return (facts) => (form === "half" ? (1 + mark(facts, 9)) / 2 : form.replace("#", String(mark(facts, 5))));
  }),
  ten: ofRow("rating", (dice) => {
    const steps = dice.pick([1, 1, 10]);
    return (facts) => Math.max(1, mark(facts, 10 * steps) / steps);
  }),
  hundred: ofRow("rating", () => (facts) => 20 * mark(facts, 5)),
  worded: ofRow("rating", (dice) => {
    const form = dice.pick(["#.0 out of 5 stars", "Rated # out of 5 stars", "# stars", "ui_bubble_rating bubble_#0"]);
    return (facts) => form.replace("#", String(mark(facts, 5)));
  }),
  spelt: ofRow("rating", () => (facts) => ["ONE", "TWO", "THREE", "FOUR", "FIVE"][mark(facts, 5) - 1]),
  verdict: ofRow(
    "rating",
    () => (facts) =>
      ["Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Very satisfied"][mark(facts, 5) - 1],
  ),
  rec: ofRow(
    "recommends",
    either(
      flag(({ mood }, dice) => mood + dice.random() / 3 > 0.6),
      () =>
        ({ mood }) =>
          mood > 0.4 ? "Recommended" : "Not Recommended",
    ),
  ),
  mark: ofRow(
    "mark",
    (dice) => {
      const top = dice.pick([5, 5, 5, 5, 7, 10]);
      return (facts) => mark(facts, top, dice.random() * 0.7 - 0.35);
    },
    0.5,
  ),
  date: ofRow(
    "date",
    dated(({ time }) => time),
    0.03,
  ),
  ago: ofRow("age", ago, 0),
  year: ofRow(
    "year",
    () =>
      ({ time }) =>
        new Date(time).getUTCFullYear(),
    0,
  ),
  month: ofRow(
    "month",
    (dice) => {
      const isNamed = dice.chance(0.4);
      return ({ time }) => (isNamed ? new Date(time).toUTCString().slice(8, 11) : new Date(time).getUTCMonth() + 1);
    },
    0,
  ),
  day: ofRow(
    "day",
    () =>
      ({ time }) =>
        new Date(time).getUTCDate(),
    0,
  ),
  scraped: ofRow(
    "asOf",
    dated(({ row }) => LAST_DAY + row * 1000),
    0,
  ),
  odate: ofRow(
    "other",
    dated(({ time }, dice) => time - dice.sized(1, 60) * DAY_MS),
    0.4,
  ),
  rdate: ofRow(
    "other",
    dated(({ time }, dice) => time + dice.sized(1, 9) * DAY_MS),
    1,
  ),
  rago: ofRow("other", ago, 1),
  country: ofRow("attribute", either(oneOf(LISTS.country), oneOf(["US", "GB", "DE", "FR", "IN", "BR"]))),
  lang: ofRow("attribute", oneOf(["en", "de", "fr", "es", "pt-BR"], 1)),
  version: ofRow("attribute", (dice) => () => `${dice.between(4, 5)}.${dice.between(0, 9)}.0`, 0.5),
  device: ofRow("attribute", either(oneOf(LISTS.product.slice(0, 8)), oneOf(LISTS.platform))),
  platform: ofRow("attribute", oneOf(LISTS.platform, 1)),
  trip: ofRow("attribute", oneOf(LISTS.trip), 0.4),
  trait: ofRow("attribute", either(oneOf(LISTS.trait), oneOf(LISTS.option)), 0.4),
  line: ofRow("attribute", oneOf(LISTS.line)),
  reason: ofRow("attribute", (dice) => {
    const variety = dice.pick([1, 1, 30]);
    return () =>
      dice.skewed(LISTS.reason) + (dice.chance(1 / variety) ? "" : `. ${madeUpWord(dice.sized(1, variety))}`);
  }),
  grade: ofRow("other", (dice) => {
    const first = dice.pick([0, 5, 10]);
    return (facts) => LISTS.grade[first + mark(facts, 5, dice.random() * 0.6 - 0.3) - 1];
  }),
  job: ofRow("attribute", oneOf(LISTS.job), 0.4),
  home: ofRow("attribute", oneOf(LISTS.town, 6), 0.5),
  verified: ofRow("attribute", flag()),
  email: ofRow(
    "personal",
    () =>
      ({ row }) =>
        `user${row}@mail.example`,
  ),
  person: ofRow("personal", people),
  employer: ofRow("other", oneOf(LISTS.business, 12), 0.6),
  ip: ofRow("personal", (dice) => () => `192.0.2.${dice.between(1, 250)}`),
  age: ofRow("personal", (dice) => () => dice.between(18, 75)),
  gender: ofRow("personal", oneOf(["female", "male"])),
  votes: ofRow(
    "other",
    (dice) => {
      const most = dice.sized(3, 300);
      return () => Math.floor(dice.sized(1, most) * dice.random());
    },
    0.3,
  ),
  helpful: ofRow("other", (dice) => () => `${dice.between(2, 6)} people found this helpful`, 0.6),
  len: ofRow("other", counted),
  prob: ofRow("other", (dice) => {
    const follows = dice.pick([0, 0.7]);
    return ({ mood }) => (follows * mood + (1 - follows) * dice.random()).toFixed(dice.between(2, 6));
  }),
  senti: ofRow(
    "other",
    either(
      oneOf(LISTS.sentiment),
      () =>
        ({ mood }) =>
          mood > 0.5 ? "positive" : "negative",
      () =>
        ({ mood }) =>
          Math.round(2 * mood) - 1,
    ),
  ),
  topic: ofRow("other", oneOf(LISTS.topic), 0.3),
  row: ofRow(
    "other",
    () =>
      ({ row }) =>
        row,
    0,
  ),
  code: ofRow("other", code),
  flag: ofRow("other", flag()),
  const: ofRow(
    "other",
    (dice) => {
      const value = dice.pick([...LISTS.status, "US", "5", "100"]);
      return () => value;
    },
    0,
  ),
  link: ofRow("other", address("review")),
  img: ofRow("other", address("media", ".jpg"), 0.6),
};

/** What is true of each row of a made-up table. In a catalogue, each row is an item. */
export function makeFacts(dice: Dice, rows: number, items: number, isShuffled: boolean): Facts[] {
  const [kindness, most, candour] = [
    dice.pick([0.05, 0.3, 0.5, 0.5, 1, 1.5]),
    dice.pick([1, 2, 4, 12]),
    dice.pick([0.3, 0.6, 1]),
  ];
  const positions = Array.from({ length: rows }, (_, row) =>
    row < items ? row : Math.floor(items * dice.random() ** 2),
  );
  return (isShuffled ? dice.some(positions, rows) : positions.sort((a, b) => a - b)).map((item, row) => {
    const mood = dice.random() ** kindness;
    const side = () => (dice.chance(dice.chance(candour) ? Math.round(mood) : mood) ? "praise" : "complaint");
    const said = Array.from({ length: dice.between(1, most) }, (): Facts["said"][number] => [
      side(),
      dice.between(0, 27),
    ]);
    return { row, item, mood, said, time: LAST_DAY - dice.random() * 1500 * DAY_MS };
  });
}
