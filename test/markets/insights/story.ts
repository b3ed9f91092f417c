import Papa from "papaparse";

export const HOSTILE = '=HYPERLINK("x") <img src=x onerror=alert(1)>';

export const MARKET = `market: inns
domain: hotels
items: { file: inns.csv, id: id, name: name }
reviews: { file: reviews.csv, item: inn, text: text, id: id, date: date, rating: stars }
features:
  price: { type: numeric, better: lower }
  cleanliness: { type: opinion }
  staff: { type: opinion }
scope: { different: [owner] }
portfolio: { owner: Ours }
`;

const INNS = Papa.unparse([
  ["id", "name", "owner", "price"],
  ["a", "Alder", "Ours", 100],
  ["b", HOSTILE, "Theirs", 105],
  ["c", "Cedar", "Theirs", 110],
  ["d", "Damson", "Ours", 120],
]);

/** Ten made-up reviews in each month of a year. `sayings` gives the text and the stars of each of the ten. */
export const year = (inn, number, sayings) =>
  Array.from({ length: 120 }, (_, at) => {
    const [text, stars] = sayings(at % 10);
    const date = `${number}-${String(Math.floor(at / 10) + 1).padStart(2, "0")}-15`;
    return { id: `${inn}-${number}-${at}`, inn, date, stars, text };
  });

const CLEAN = ["The room was spotless. The staff were friendly.", 5];
export const usual = (at) => (at === 0 ? ["The carpet was dirty. The staff were friendly.", 3] : CLEAN);
export const mouldy = (at) => (at < 5 ? [`The bathroom was filthy with black mould ${HOSTILE}`, 2] : CLEAN);
export const curt = (at) => (at < 5 ? ["The room was spotless. The staff were rude.", 3] : CLEAN);

/** Alder turns dirty in 2025. Its rival's staff are always rude. */
export const REVIEWS = [
  ...year("a", 2024, usual),
  ...year("a", 2025, mouldy),
  ...year("b", 2024, curt),
  ...year("b", 2025, curt),
];

export const innFiles = (reviews = REVIEWS, market = MARKET) => ({
  "market.yaml": market,
  "inns.csv": INNS,
  "reviews.csv": Papa.unparse(reviews),
});
