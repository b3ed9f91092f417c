const BINARY = ["bar", "breakfast", "gym", "parking", "pool", "wifi"];

/** Tables 1 and 2 of Valkanas, Lappas and Gunopulos. */
export const PAPER_MARKET = {
  "market.yaml": `market: tables
items: { file: hotels.csv, id: name }
segments: { file: searches.csv }
features:
${BINARY.map((name) => `  ${name}: { type: binary }`).join("\n")}
`,
  "hotels.csv": `name,${BINARY}
Hilton,yes,no,yes,yes,yes,yes
Marriot,yes,yes,no,yes,yes,yes
Westin,no,yes,yes,yes,no,yes
`,
  "searches.csv": `needs,customers
parking + wifi,100
parking,50
wifi,60
gym + wifi,120
breakfast + parking,250
gym + bar + breakfast,80
`,
};

const REMARKS = [
  "The staff were friendly and the room was clean.",
  "Great location, but the room was dirty.",
  "The staff were rude.",
  "Far too expensive for such a poor location.",
];

/** Made-up inns with reviews. `edition` shows in every id, so that two uploads can be told apart. */
export function reviewedMarket({ items = 6, reviews = 60, edition = "a" } = {}) {
  const id = (number: number) => `${edition}${number % items}`;
  const rows = (count: number, row: (number: number) => string) =>
    Array.from({ length: count }, (_, at) => row(at)).join("\n");
  return {
    "market.yaml": `market: inns
domain: hotels
items: { file: inns.csv, id: id, name: name }
reviews: { file: reviews.csv, item: inn, text: text, id: id }
features:
  price: { type: numeric, better: lower, always: true }
  staff: { type: opinion }
  cleanliness: { type: opinion }
  location: { type: opinion }
`,
    "inns.csv": `id,name,price\n${rows(items, (at) => `${id(at)},Inn ${id(at)},${60 + ((at * 37) % 90)}`)}\n`,
    "reviews.csv": `id,inn,text\n${rows(reviews, (at) => `${at},${id(at)},"${REMARKS[(at * 7 + (at >> 3)) % 4]} Stay ${at}."`)}\n`,
  };
}
