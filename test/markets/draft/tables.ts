import Papa from "papaparse";
import { seededRandom } from "../../../lib/core/random.ts";

const random = seededRandom(7);
const pick = (options) => options[Math.floor(random() * options.length)];
const between = (low, high) => low + Math.floor(random() * (high - low + 1));

export const csv = (count, row, delimiter = ",") =>
  Papa.unparse(
    Array.from({ length: count }, (_, at) => row(at)),
    { delimiter },
  );

const judge = (things) => `The ${pick(things)} is ${pick(["great", "excellent", "poor"])}.`;
const opinions = (things) => `${judge(things)} ${judge(things)}`;

/** Made-up laptops. Each model comes in two colours. */
export const laptops = csv(120, (at) => ({
  ProductID: at + 1,
  "Product Title": `${["Acme", "Borel", "Cyra"][(at >> 1) % 3]} Book X${100 + (at >> 1)} (${at % 2 ? "Silver" : "Black"})`,
  Category: ["Gaming", "Business"][(at >> 1) % 2],
  "Price (USD)": 900 + (at >> 1) * 5,
  "List Price": between(1200, 1500),
  RAM_GB: pick([8, 16, 32]),
  "Weight (kg)": between(10, 30) / 10,
  "Battery life (hours)": between(4, 20),
  "Free charger included": pick(["Yes", "No"]),
  Ports: pick(["USB-C|HDMI", "USB-C", "HDMI|Ethernet"]),
  Condition: pick(["Fair", "Excellent", "Good"]),
  "Avg Rating": between(30, 50) / 10,
  "Number of reviews": between(1, 900),
  Contact: `sales${at % 3}@shop.example`,
  "Street address": `${at} Mill Lane`,
  Image: `https://shop.example/${at}.jpg`,
}));

/** The review's own id, its author's and its score all match items' ids by chance. */
export const laptopReviews = csv(600, (at) => ({
  id: at + 1,
  user_id: between(1, 100),
  laptop: between(1, 120),
  score: between(1, 5),
  summary: pick(["Nice", "Fine", "As described"]),
  body: opinions(["keyboard", "trackpad", "ram", "charger"]),
  "Seller reply": "Thank you very much for taking the time to write to us about your purchase. We hope you enjoy it.",
  posted: 1_700_000_000 + at,
}));

const innName = (at) => `The ${["Rose", "Star", "Mill", "Swan"][at % 4]} of ${"ABCDEFGHIJ"[at >> 2]}ton`;

export const inns = csv(
  40,
  (at) => ({
    Name: innName(at),
    owner_id: at % 10,
    lat: `52,4${at % 7}1`,
    lng: `0,2${at % 5}15`,
    Stars: `${between(2, 5)},0`,
    "Cost per night": `${between(80, 110)},50 €`,
    Pool: pick(["x", ""]),
    Website: `https://inn${at}.example`,
  }),
  ";",
);

export const innReviews = csv(200, () => ({
  Hotel: innName(between(0, 39)).toUpperCase(),
  Comment: `We stayed at this hotel. ${opinions(["room", "breakfast", "staff", "location", "reception", "lobby", "pool"])}`,
}));

const REMARKS = ["the staff were lovely", "it was far too expensive", "the service was slow", "it was very clean"];

export const said = (at) => `I came on day ${at}, and ${REMARKS[at % 4]}.`;

/** Either of the first two columns could name what is reviewed. */
export const twoCandidates = csv(60, (at) => ({
  hotel: ["Alder Inn", "Birch Lodge", "Cedar House"][at % 3],
  restaurant: ["Pie Hut", "Casa Roma", "Golden Wok", "Le Jardin"][at % 4],
  text: said(at >> 1),
}));
