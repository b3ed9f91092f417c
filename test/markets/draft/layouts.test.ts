import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { withAddedReviews } from "../../../lib/markets/draft/added-reviews.ts";
import { draftMarket } from "../../../lib/markets/draft/index.ts";
import { openMarket } from "../../../lib/markets/engine/index.ts";
import { openPlan } from "../../../lib/markets/indexing/plan.ts";
import { parseMarketFile } from "../../../lib/markets/market-file/index.ts";
import { memorySource } from "../../../lib/markets/tables/index.ts";
import { build, prepare } from "../indexing/support.ts";
import { inlineRow, workbook } from "../tables/support.ts";
import { csv } from "./tables.ts";

/* Made-up rows under the headings that scrapers and shops write. */

const ROWS = 60;
const SHOPS = ["Alder Bakery", "Birch Coffee", "Cedar Diner"];
const OPENINGS = [
  "I came on a weekday",
  "We dropped in late",
  "My second try",
  "It was my sister's idea",
  "I had high hopes",
];
const VERDICTS = [
  "the staff were lovely",
  "it was far too expensive",
  "the service was slow",
  "everything was very clean",
];

const of = (at) => Math.floor(at / (ROWS / SHOPS.length));
const shop = (at) => SHOPS[of(at)];
const said = (at) => `${OPENINGS[at % 5]}, visit ${at}, and ${VERDICTS[at % 4]}.`;
const headline = (at) => `${["Would come again", "Not for me", "Worth it"][at % 3]} ${at}`;
const stars = (at) => [5, 4, 1, 5, 3, 2, 5][at % 7];
const day = (at) => `2025-0${1 + (at % 9)}-${10 + (at % 17)}`;
const person = (at) => `Ann Secret${String.fromCharCode(97 + (at % 26), 97 + Math.floor(at / 26))}`;
const reply = (at) =>
  at % 2 ? `Thank you for your review, ${person(at)}. We hope to see you again very soon at our place.` : "";
const average = (at) => 4.1 + of(at) / 4;
const rows = (row, count = ROWS) => csv(count, row);
const lines = (count, row) => Array.from({ length: count }, (_, at) => JSON.stringify(row(at))).join("\n");

const sourcesOf = (files) => Object.entries(files).map(([name, content]) => memorySource(name, content));
const asWritten = ({ items, reviews, domain, ...rest }, files) => ({ ...rest, items, reviews, domain, files });

/** The draft, and what its YAML reads with no edit. */
async function drafted(files) {
  const draft = await draftMarket({ files: sourcesOf(files) });
  const definition = parseMarketFile(Buffer.from(draft.yaml), "market.yaml");
  const { plan: bytes } = await prepare(asWritten(definition, files));
  const plan = openPlan(bytes);
  expect(JSON.stringify(draft) + Buffer.from(bytes).toString("latin1")).not.toContain("Secret");
  return {
    ...definition,
    notes: draft.notes.join("\n"),
    names: plan.names ?? plan.ids,
    counts: [...(plan.reviews?.counts ?? [])],
    plan,
  };
}

async function added(files, more, itemId = undefined) {
  const { definition } = await draftMarket({ files: sourcesOf(files) });
  const { market } = await build(asWritten(definition, files));
  const grown = await withAddedReviews(market, sourcesOf(more), itemId);
  const { ids, names, reviews } = openPlan((await prepare(asWritten(grown, { ...files, ...more }))).plan);
  return { grown, names, counts: Object.fromEntries(ids.map((id, at) => [id, reviews.counts[at]])) };
}

it("an added file has its layout's scale, and counts ages from its own day", async () => {
  const entry = {
    file: "b.csv",
    item: "shop",
    text: "comment",
    rating: "score",
    date: "when",
    asOf: "2025-01-31",
    outOf: 10,
  };
  const files = {
    "a.csv": "shop,text\nOwl,The staff were kind.\n",
    "b.csv": "shop,comment,score,when\nOwl,The staff were rude.,4,3 days ago\n",
  };
  const reviews = { file: ["a.csv", entry], item: "shop", text: "text" };
  const { market } = await build(
    asWritten({ market: "shops", reviews, features: { staff: { type: "opinion" } } }, files),
  );
  const last = async (set) =>
    (
      await withAddedReviews(market, sourcesOf({ "c.csv": files["b.csv"] }), undefined, set, "2025-06-30")
    ).reviews.file.at(-1);
  expect(await last({})).toMatchObject({ outOf: 10, asOf: "2025-06-30" });
  expect(await last({ "reviews.asOf": "2025-05-01" })).toMatchObject({ asOf: "2025-05-01" });
});

const playStore = (at) => ({
  reviewId: `gp-${at}`,
  userName: person(at),
  userImage: `https://play.example/${at}`,
  content: said(at),
  score: stars(at),
  thumbsUpCount: at % 4,
  reviewCreatedVersion: `5.${at % 3}.0`,
  at: `${day(at)} 10:11:12`,
  replyContent: reply(at),
  repliedAt: reply(at) && day(at),
  appVersion: `5.${at % 3}.0`,
});

const LAYOUTS = {
  "google-play-scraper": [
    (at) => ({ ...playStore(at), appId: `com.example.app${of(at)}` }),
    { item: "appId", text: "content", id: "reviewId", date: "at", rating: "score", reviewer: "userName" },
  ],
  "Play Console": [
    (at) => ({
      "Package Name": `com.example.app${of(at)}`,
      "App Version Code": 50 + (at % 3),
      "Reviewer Language": "en",
      Device: `pixel${at % 4}`,
      "Review Submit Date and Time": `${day(at)}T10:11:12Z`,
      "Review Last Update Date and Time": `${day(at + 1)}T10:11:12Z`,
      "Star Rating": stars(at),
      "Review Title": "",
      "Review Text": said(at),
      "Developer Reply Text": reply(at),
    }),
    { item: "Package Name", text: "Review Text", date: "Review Submit Date and Time", rating: "Star Rating" },
  ],
  "App Store": [
    (at) => ({
      id: 9000 + 7 * at,
      userName: person(at),
      userUrl: `https://store.example/u${at}`,
      version: `2.${at % 2}`,
      score: stars(at),
      title: headline(at),
      text: said(at),
      updated: day(at),
      country: ["us", "gb"][at % 2],
      app: shop(at),
    }),
    { item: "app", text: "text", title: "title", id: "id", date: "updated", rating: "score", reviewer: "userUrl" },
  ],
  Trustpilot: [
    (at) => ({
      reviewId: `t${at}`,
      companyName: shop(at),
      companyTrustScore: average(at),
      authorName: person(at),
      consumerCountryCode: ["GB", "DK"][at % 2],
      numberOfReviews: 1 + (at % 5),
      experienceDate: day(at + 3),
      datePublished: day(at),
      reviewHeadline: headline(at),
      reviewBody: said(at),
      ratingValue: stars(at),
      reviewLanguage: "en",
      replyMessage: reply(at),
    }),
    {
      item: "companyName",
      text: "reviewBody",
      title: "reviewHeadline",
      id: "reviewId",
      date: "datePublished",
      rating: "ratingValue",
      reviewer: "authorName",
    },
  ],
  Outscraper: [
    (at) => ({
      query: "cafes, Ely",
      name: shop(at),
      google_id: `0x47:0x${of(at)}`,
      place_id: `ChIJ${of(at)}x`,
      location_link: `https://maps.example/${of(at)}`,
      reviews: 200 + of(at),
      rating: average(at),
      review_id: `r${at}`,
      author_link: `https://maps.example/u${at}`,
      author_title: person(at),
      author_id: `10${at}`,
      review_text: said(at),
      owner_answer: reply(at),
      review_rating: stars(at),
      review_timestamp: 1_700_000_000 + 90_000 * at,
      review_likes: at % 3,
    }),
    {
      item: "place_id",
      text: "review_text",
      id: "review_id",
      date: "review_timestamp",
      rating: "review_rating",
      reviewer: "author_id",
    },
  ],
  "Apify's Google Maps": [
    (at) => ({
      title: shop(at),
      placeId: `ChIJ${of(at)}x`,
      totalScore: average(at),
      categoryName: ["Bakery", "Cafe", "Cafe"][of(at)],
      name: person(at),
      text: said(at),
      textTranslated: at % 5 ? "" : said(at + 1),
      publishAt: `${1 + (at % 5)} months ago`,
      publishedAtDate: day(at),
      rating: "",
      stars: stars(at),
      responseFromOwnerText: reply(at),
      scrapedAt: "2025-12-01T10:00:00Z",
    }),
    { item: "placeId", text: "text", date: "publishedAtDate", rating: "stars", reviewer: "name" },
  ],
  "Amazon's customer reviews": [
    (at) => ({
      marketplace: "US",
      customer_id: 500 + at,
      review_id: `R${at}`,
      product_id: `B00${of(at)}`,
      product_title: shop(at),
      product_category: "Grocery",
      star_rating: stars(at),
      helpful_votes: at % 6,
      verified_purchase: "Y",
      review_headline: headline(at),
      review_body: said(at),
      review_date: day(at),
    }),
    {
      item: "product_id",
      text: "review_body",
      title: "review_headline",
      id: "review_id",
      date: "review_date",
      rating: "star_rating",
      reviewer: "customer_id",
    },
  ],
  "an Amazon scraper": [
    (at) => ({
      productAsin: `B00${of(at)}`,
      variant: `Colour: ${["Red", "Blue"][at % 2]}`,
      name: person(at),
      ratingScore: `${stars(at)}.0 out of 5 stars`,
      reviewTitle: headline(at),
      reviewDescription: said(at),
      reviewReaction: `${at % 9} people found this helpful`,
      date: day(at),
    }),
    {
      item: "productAsin",
      text: "reviewDescription",
      title: "reviewTitle",
      date: "date",
      rating: "ratingScore",
      reviewer: "name",
    },
  ],
  "a survey's questions": [
    (at) => ({
      Tool: shop(at),
      "What do you like best?": said(at),
      "What do you dislike?": said(at + 1),
      "Anything else?": said(at + 2),
      Score: 2 * stars(at),
    }),
    {
      item: "Tool",
      text: "Anything else?",
      liked: "What do you like best?",
      disliked: "What do you dislike?",
      rating: "Score",
    },
  ],
  "Booking.com": [
    (at) => ({
      "placeInfo/name": shop(at),
      roomInfo: `Double room with a view of bay ${at}`,
      stayDate: day(at + 2),
      reviewDate: `Reviewed in the United Kingdom on September ${10 + (at % 9)}, 2025`,
      rating: 2 * stars(at),
      likedText: `The staff were lovely on visit ${at}.`,
      dislikedText: `The room was noisy on visit ${at}.`,
    }),
    { item: "placeInfo/name", liked: "likedText", disliked: "dislikedText", date: "reviewDate", rating: "rating" },
  ],
  "a shop that shuffles its rows": [
    (at) => ({
      "Clothing ID": 700 + (at % 3),
      Age: 20 + (at % 31),
      "Review Text": said(at),
      Rating: stars(at),
      "Department Name": ["Tops", "Tops", "Skirts"][at % 3],
    }),
    { item: "Clothing ID", text: "Review Text", rating: "Rating" },
  ],
  "German headings": [
    (at) => ({
      Hotel: shop(at),
      Gast: person(at),
      Datum: day(at),
      Note: stars(at),
      Titel: headline(at),
      Positiv: said(at),
      Negativ: said(at + 1),
    }),
    {
      item: "Hotel",
      liked: "Positiv",
      disliked: "Negativ",
      title: "Titel",
      date: "Datum",
      rating: "Note",
      reviewer: "Gast",
    },
  ],
  "headings that say nothing": [
    (at) => ({
      a: person(at),
      b: ["United Kingdom", "France"][at % 2],
      c: shop(at),
      d: day(at),
      e: stars(at),
      f: `${said(at)} ${said(at + 1)}`,
      h: reply(at),
    }),
    { item: "c", text: "f", date: "d", rating: "e", reviewer: "a" },
  ],
};

describe("reviews alone", () => {
  it.each(Object.entries(LAYOUTS))("are read in the layout of %s", async (_, [row, columns]) => {
    const { reviews, counts } = await drafted({ "export.csv": rows(row) });
    expect({ ...reviews, attributes: undefined }).toEqual({ file: "export.csv", ...columns });
    expect(counts).toEqual([20, 20, 20]);
  });

  it("give items their own names and columns, and say what writing is not read", async () => {
    const { names, features, notes } = await drafted({ "export.csv": rows(LAYOUTS["Apify's Google Maps"][0]) });
    expect([names, features.category_name.always]).toEqual([SHOPS, true]);
    expect(notes).toMatch(
      /"textTranslated", as it repeats the text.*"responseFromOwnerText", as it holds the owner's replies/,
    );
  });

  it("make an item of each file where no column names one, whatever the files' layouts and order", async () => {
    const { app, ...columns } = LAYOUTS["App Store"][0](0);
    const files = {
      "owl-2025-01.csv": rows(playStore, 30),
      "owl-2025-02.csv": rows((at) => playStore(at + 20), 30),
      "fox.csv": rows((at) => playStore(at + 100), 12),
      "elk.json": lines(10, (at) => ({
        ...columns,
        id: at + 70,
        title: headline(at),
        text: said(at),
        score: stars(at),
        userName: person(at),
      })),
    };
    const { plan, counts, notes } = await drafted(files);
    expect([plan.ids, counts]).toEqual([
      ["fox", "owl", "elk"],
      [12, 50, 10],
    ]);
    expect(notes).toContain("No column says which item");
    const yaml = async (order) => (await draftMarket({ files: order(sourcesOf(files)) })).yaml;
    expect(await yaml((list) => list.toReversed())).toBe(await yaml((list) => list));
  });

  it("never take a reviewer for an item, nor the branches of a chain for one", async () => {
    const one = await drafted({
      "inn.csv": rows((at) => ({ name: person(at % 50), source: "Google", text: said(at) })),
    });
    expect(one.names).toEqual(["inn"]);
    const chain = await drafted({
      "r.csv": rows((at) => ({
        restaurant: at < 40 ? "Burger Barn" : "Pie Hut",
        address: `${of(at)} Long Mill Lane, Ely`,
        review: said(at),
      })),
    });
    expect([chain.names, chain.counts]).toEqual([
      ["Burger Barn", "Burger Barn", "Pie Hut"],
      [20, 20, 20],
    ]);
  });
});

describe("a catalogue with reviews", () => {
  it("is found among Yelp's tables, in a zip", async () => {
    const tables = {
      "business.json": lines(3, (at) => ({
        business_id: `b${at}x`,
        name: SHOPS[at],
        stars: 4.5,
        review_count: 20 + at,
        categories: ["Cafes, Bakeries", "Cafes", "Diners, Cafes"][at],
      })),
      "review.json": lines(ROWS, (at) => ({
        review_id: `r${at}`,
        user_id: `u${at % 50}x`,
        business_id: `b${of(at)}x`,
        stars: stars(at),
        useful: at % 6,
        text: said(at),
        date: day(at),
      })),
      "user.json": lines(50, (at) => ({
        user_id: `u${at}x`,
        name: person(at),
        review_count: at,
        yelping_since: day(at),
      })),
      "checkin.json": lines(3, (at) => ({ business_id: `b${at}x`, date: day(at) })),
    };
    const zip = zipSync(Object.fromEntries(Object.entries(tables).map(([name, text]) => [name, strToU8(text)])));
    const { items, reviews, notes, counts } = await drafted({ "yelp.zip": zip });
    expect(items).toEqual({ file: "yelp.zip", member: "business.json", id: "business_id", name: "name" });
    expect(reviews).toMatchObject({ member: "review.json", item: "business_id", rating: "stars", reviewer: "user_id" });
    expect([counts, /Left out: .*user.json/.test(notes)]).toEqual([[20, 20, 20], true]);
  });

  it("is found in a workbook with a sheet for each table, and takes next month's CSV", async () => {
    const sheet = (count, row) =>
      [Object.keys(row(0)), ...Array.from({ length: count }, (_, at) => Object.values(row(at)))]
        .map((cells) => inlineRow(...cells.map(String)))
        .join("");
    const review = (at) => ({ Shop: shop(at), Review: said(at), Stars: stars(at) });
    const sheets = {
      Notes: inlineRow("Exported on Monday"),
      January: sheet(30, review),
      Shops: sheet(3, (at) => ({ Shop: SHOPS[at], Price: 5 + at })),
      February: sheet(30, (at) => review(at + 30)),
    };
    const book = workbook(Object.values(sheets), {}, { names: Object.keys(sheets) });
    const { items, reviews, counts } = await drafted({ "book.xlsx": book });
    expect([items.sheet, reviews.file.map(({ sheet }) => sheet), counts]).toEqual([
      "Shops",
      ["January", "February"],
      [20, 20, 20],
    ]);
    const more = await added(
      { "book.xlsx": book },
      { "march.csv": rows((at) => ({ ...review(at), Review: said(at + 100) }), 5) },
    );
    expect(Object.values(more.counts)).toEqual([25, 20, 20]);
  });

  it("is found in JSON whose places hold their reviews", async () => {
    const reviews = (place) =>
      Array.from({ length: 20 }, (_, at) => ({ name: person(at), text: said(20 * place + at), stars: stars(at) }));
    const places = SHOPS.map((title, at) => ({ title, price: `$${10 + at}`, totalScore: 4.2, reviews: reviews(at) }));
    const { names, counts, features } = await drafted({ "places.json": JSON.stringify(places) });
    expect([names, counts, features.price.type]).toEqual([SHOPS, [20, 20, 20], "numeric"]);
  });

  it("is joined to files that are named after its items, and to one that goes by name", async () => {
    const { counts } = await drafted({
      "shops.csv": rows((at) => ({ sku: `s-${at}`, name: SHOPS[at], price: 5 + at }), 3),
      "s-0.csv": rows(playStore, 7),
      "s-1.csv": rows((at) => playStore(at + 7), 8),
      "survey.csv": rows((at) => ({ where: SHOPS[2], comment: said(at) }), 4),
    });
    expect(counts).toEqual([7, 8, 4]);
  });
});

describe("a catalogue alone", () => {
  const inn = (at) => ({
    "": at,
    name: at < 2 ? "The Swan" : `Inn ${at}`,
    address: `${at} Mill Lane, Ely`,
    price: 50 + at,
    stars: 1 + (at % 5),
    updated: day(at),
    description: `We offer very good rooms near the river, ${at} minutes from the station.`,
    reviews: 15 * at + 15,
    muy_bueno: 5 * at + 5,
    bueno: 4 * at + 4,
    normal: 3 * at + 3,
    malo: 2 * at + 2,
    pesimo: at + 1,
    rooms: 10 + ((at * 7) % 13),
  });

  it("keeps namesakes apart under ids that survive next month's file, and takes no count of reviews for a feature", async () => {
    const { plan, features, items, reviews } = await drafted({
      "inns.csv": rows((at) => ({ ...inn(at % 20), "": at, price: 50 + at }), 21),
    });
    expect([items, reviews]).toMatchObject([
      { id: ["name", "address"], about: ["description"], repeats: "first" },
      undefined,
    ]);
    expect([plan.ids.length, plan.ids[1]]).toEqual([20, "The Swan | 1 Mill Lane, Ely"]);
    expect(Object.keys(features)).toEqual(["price", "stars", "rooms"]);
  });

  it("is not taken for reviews because it has a grade in words", async () => {
    const { reviews } = await drafted({
      "a.csv": rows((at) => ({ name: `Inn ${at}`, price: 50 + at, review: ["Good", "Very good"][at % 2] })),
    });
    expect(reviews).toBeUndefined();
  });

  it("takes in a second file with other headings", async () => {
    const { plan } = await drafted({
      "a.csv": rows((at) => ({ name: `Inn ${at}`, price: `$${50 + at}` }), 5),
      "b.csv": rows((at) => ({ "Hotel Name": `Lodge ${at}`, "Cost per night": `$${90 + at}` }), 2),
    });
    expect([...plan.cells[0][1].numbers]).toEqual([50, 51, 52, 53, 54, 90, 91]);
  });

  it("keeps a category however many values it has, and reads price signs of any currency alike", async () => {
    const place = (at) => ({
      id: `p${at}`,
      category: `Trade ${at % 1400}`,
      price: at === 1 ? "€€" : "$".repeat(1 + (at % 2)),
    });
    const { features, plan } = await drafted({ "places.csv": rows(place, 1500) });
    expect(features).toMatchObject({ category: { always: true }, price: { levels: ["$$$$", "$$$", "$$", "$"] } });
    expect([...plan.cells[0][1].positions.slice(0, 4)]).toEqual([4, 3, 4, 3]);
  });
});

describe("added reviews", () => {
  const later = rows((at) => playStore(at + 200), 5);

  it("may come from another source, which names the items in its own way", async () => {
    const survey = rows((at) => ({ Shop: shop(at), Pros: said(at + 100), Cons: said(at + 101) }), 21);
    const { grown, counts } = await added({ "a.csv": rows(LAYOUTS.Outscraper[0]) }, { "b.csv": survey });
    expect(grown.reviews.file[1]).toEqual({ file: "b.csv", item: "Shop", liked: "Pros", disliked: "Cons" });
    expect(counts).toEqual({ ChIJ0x: 40, ChIJ1x: 21, ChIJ2x: 20 });
  });

  it("never lend an item a reviewer's name, though it stands under the heading of the items' names", async () => {
    const other = rows((at) => ({ cafe: shop(at), name: person(at), comment: said(at + 100) }));
    const { names, counts } = await added({ "a.csv": rows(LAYOUTS.Outscraper[0]) }, { "b.csv": other });
    expect([names, Object.values(counts)]).toEqual([SHOPS, [40, 40, 40]]);
  });

  it("go to the item that their file is named after, or to the one that is named", async () => {
    const files = { "owl.csv": rows(playStore, 10), "fox.csv": rows((at) => playStore(at + 50), 10) };
    expect((await added(files, { "owl_2025-06.csv": later })).counts).toEqual({ fox: 10, owl: 15 });
    await expect(added(files, { "owl_week2.csv": later })).rejects.toThrow('include "owl" and "fox"');
    expect((await added(files, { "elk.csv": later }, "elk")).counts).toEqual({ fox: 10, owl: 10, elk: 5 });
    expect((await added(files, { "reviews.csv": later }, "fox")).counts).toEqual({ fox: 15, owl: 10 });
    await expect(added(files, { "reviews.csv": later })).rejects.toThrow("which item are these reviews of?");
  });

  it("bring opinions to a catalogue", async () => {
    const catalogue = rows((at) => ({ name: SHOPS[at], price: 5 + at }), 3);
    const { grown, counts } = await added({ "shops.csv": catalogue }, { "r.csv": rows(LAYOUTS.Trustpilot[0]) });
    expect(Object.values(counts)).toEqual([20, 20, 20]);
    expect(Object.values(grown.features).map(({ type }) => type)).toContain("opinion");
  });
});

describe("rows that hold several reviews", () => {
  const reviewsOf = (place) => Array.from({ length: 2 + place }, (_, step) => place * 20 + step);
  const spread = (place, fields) => Object.assign({}, ...reviewsOf(place).map((at, step) => fields(at, step)));
  // The fullest row comes first, since it gives the header.
  const places = (fields) => rows((at) => ({ name: SHOPS[2 - at], price: 10 + at, ...fields(2 - at) }), 3);

  it.each([
    ["slashes", (step, field) => `reviews/${step}/${field}`],
    ["points", (step, field) => `reviews.${step}.${field}`],
    ["brackets", (step, field) => `reviews[${step}].${field}`],
    ["numbers", (step, field) => `review_${step + 1}_${field}`],
  ])("are split where headings have %s", async (_, heading) => {
    const review = (at, step) => ({
      [heading(step, "name")]: person(at),
      [heading(step, "stars")]: stars(at),
      [heading(step, "text")]: said(at),
    });
    const { names, counts, reviews } = await drafted({ "places.csv": places((place) => spread(place, review)) });
    expect(names).toEqual(SHOPS.toReversed());
    expect(counts).toEqual([4, 3, 2]);
    expect(reviews).toMatchObject({ text: "text", rating: "stars", reviewer: "name" });
  });

  it("are split where a cell or a field holds an array of texts", async () => {
    const texts = (place) => reviewsOf(place).map(said);
    const asCsv = places((place) => ({ reviews: JSON.stringify(texts(place)) }));
    const asJson = lines(3, (at) => ({ name: SHOPS[2 - at], reviews: texts(2 - at) }));
    expect((await drafted({ "places.csv": asCsv })).counts).toEqual([4, 3, 2]);
    expect((await drafted({ "places.jsonl": asJson })).counts).toEqual([4, 3, 2]);
  });

  it("are split where pandas has saved a list of ratings and texts", async () => {
    const pair = (at) => `('Rated ${stars(at)}.0', '${said(at).replaceAll("'", "\\'")}\\n(Really)')`;
    const { counts, reviews } = await drafted({
      "places.csv": places((place) => ({ reviews_list: `[${reviewsOf(place).map(pair).join(", ")}]` })),
    });
    expect(counts).toEqual([4, 3, 2]);
    expect(reviews).toMatchObject({ text: "part 2", rating: "part 1" });
  });

  it("go to their own place, though another has its name", async () => {
    const file = lines(3, (at) => ({
      name: SHOPS[at % 2],
      address: `${at + 1} Mill Lane, Leeds`,
      reviews: reviewsOf(at).map((review) => ({ text: said(review), stars: stars(review) })),
    }));
    const files = { "places.jsonl": file };
    expect((await drafted(files)).counts).toEqual([2, 3, 4]);

    const { definition } = await draftMarket({ files: sourcesOf(files) });
    const market = openMarket((await build(asWritten(definition, files))).index);
    const { reviews } = await withAddedReviews(market, sourcesOf({ "more.jsonl": file }));
    expect(reviews.item).toEqual(["parent.name", "parent.address"]);
    expect(reviews.file.at(-1)).toEqual({ file: "more.jsonl", sheet: "reviews" });
  });

  it("are read from an API whose names are paths", async () => {
    const file = lines(3, (at) => ({
      name: `places/ChIJ${at}x`,
      id: `ChIJ${at}x`,
      displayName: { text: SHOPS[at] },
      priceLevel: ["PRICE_LEVEL_MODERATE", "PRICE_LEVEL_VERY_EXPENSIVE", "PRICE_LEVEL_MODERATE"][at],
      reviews: reviewsOf(at).map((review) => ({
        name: `places/ChIJ${at}x/reviews/r${review}`,
        rating: stars(review),
        text: { text: said(review) },
      })),
    }));
    const { names, reviews, features } = await drafted({ "places.jsonl": file });
    expect(names).toEqual(SHOPS);
    expect(reviews.text).toBe("text.text");
    expect(features.price.levels).toEqual(["PRICE_LEVEL_VERY_EXPENSIVE", "PRICE_LEVEL_MODERATE"]);
  });

  it("are named among the columns left out where they cannot be split", async () => {
    const file = places((place) => ({
      reviews: `[['Very good food', 'Table ${place}'], ['01/03/2018', '01/01/2018']]`,
    }));
    expect((await draftMarket({ files: sourcesOf({ "places.csv": file }) })).yaml).toMatch(
      /Columns left out:[\s\S]*reviews/,
    );
  });
});

describe("a review's own columns", () => {
  const title = (at) => ["Great app", "Not for me", "Love it", "Okay"][at % 4];

  it("are found in the App Store's feed, which wraps each field", async () => {
    const entry = Array.from({ length: 30 }, (_, at) => ({
      author: { name: { label: person(at) } },
      "im:rating": { label: String(stars(at)) },
      id: { label: String(9_000_000 + at) },
      title: { label: title(at) },
      content: { label: said(at), attributes: { type: "text" } },
    }));
    const { reviews, names } = await drafted({ "notes.json": JSON.stringify({ feed: { entry } }) });
    expect(reviews).toMatchObject({ text: "content.label", title: "title.label", rating: "im:rating.label" });
    expect(names).toEqual(["notes"]);
  });

  it("are no items, though titles repeat, and a site's notice is not their writing", async () => {
    const notice = (at) => (at % 2 ? "The reviewer was offered a small gift card" : "Any user can leave a review here");
    const file = rows((at) => ({ title: title(at), text: said(at), score: stars(at), "Review Source": notice(at) }));
    const { reviews, names } = await drafted({ "notes.csv": file });
    expect(reviews).toMatchObject({ text: "text", title: "title" });
    expect(names).toEqual(["notes"]);
  });
});

describe("a catalogue as it is exported", () => {
  const name = (at) => `${SHOPS[at % 3]} ${"ABCDEFGHIJKL"[at]}`;
  const blurb = (at) => `A soft shirt in ${"abcdefghijkl"[at]} cotton that keeps its shape through years of washing.`;

  it("has one item for a product whose sizes and pictures take further rows", async () => {
    const file = rows((row) => {
      const at = Math.floor(row / 3);
      return {
        Handle: `tee-${at}`,
        Title: row % 3 ? "" : name(at),
        "Body (HTML)": row % 3 ? "" : `<p>${blurb(at)}</p>`,
        "Variant SKU": row % 3 < 2 ? `SKU${row}` : "",
        "Variant Compare At Price": row % 3 < 2 ? 60 + at : "",
        "Variant Price": row % 3 < 2 ? 20 + at : "",
      };
    }, 36);
    const { items, reviews, features, names } = await drafted({ "products_export.csv": file });
    expect(reviews).toBeUndefined();
    expect(items).toMatchObject({ id: "Handle", name: "Title", about: ["Body (HTML)"] });
    expect(features.price.column).toBe("Variant Price");
    expect(names).toHaveLength(12);
  });

  it("has features of its lists and price ranges, and none of its counts, codes and bullet points", async () => {
    const file = rows(
      (at) => ({
        title: name(at),
        priceRange: ["$10–20", "$20–30", "$100+"][at % 3],
        "categories/0": ["Cafe", "Bakery"][at % 2],
        "categories/1": at % 3 ? "Bar" : "",
        "features/0": blurb(at),
        cid: 123_456_789 + at * 7,
        imagesCount: 5 + at * 3,
        "ratingHistogram/count5": 40 + at,
        also_buy: JSON.stringify([`B0${at % 4}`, `B1${at % 3}`]),
      }),
      12,
    );
    const { features, items } = await drafted({ "places.csv": file });
    expect(Object.keys(features)).toEqual(["price", "categories"]);
    expect(features.price.type).toBe("numeric");
    expect(items.about).toEqual(["features"]);
  });

  it("orders a span of price signs between its ends", async () => {
    const file = rows((at) => ({ name: name(at), "Price Range": ["$", "$$ - $$$", "$$$$"][at % 3] }), 12);
    const { features } = await drafted({ "places.csv": file });
    expect(features.price.levels).toEqual(["$$$$", "$$$", "$$ - $$$", "$$", "$"]);
  });
});

it("takes films' titles for items, in whatever order they come", async () => {
  const films = ["Dune", "Heat", "Alien"];
  const file = rows((at) => ({ title: films[at % 3], review: said(at), rating: stars(at) }));
  expect((await drafted({ "films.csv": file })).names).toEqual(films);
});

it("takes a price of -1 for missing, and reports it", async () => {
  const files = { "inns.csv": "name,price\nAlder Inn,-1\nBirch Inn,80\nCedar Inn,95\n" };
  const { definition } = await draftMarket({ files: sourcesOf(files) });
  const { report } = await build(asWritten(definition, files));
  expect(report.findings).toContainEqual(expect.objectContaining({ code: "unreadable-values", count: 1 }));
  expect(report.features[0]).toMatchObject({ name: "price", estimated: 1 });
});

it("keeps the price, kind and place of a market's only item, for the rivals to come", async () => {
  const place = { place_name: SHOPS[0], category: "Cafe", price: "$12", lat: 30.21, lng: -97.71 };
  const { features, closest } = await drafted({
    "a.csv": rows((at) => ({ ...place, text: said(at), stars: stars(at) })),
  });
  expect(features).toMatchObject({ price: { type: "numeric" }, category: { always: true } });
  expect(closest.place).toMatchObject({ lat: "lat", lon: "lng" });
});

describe("a reviewer's rating", () => {
  it.each([
    ["Rating", (at) => `Rated ${stars(at)} out of 5 stars`],
    ["starRating", (at) => ["ONE", "TWO", "THREE", "FOUR", "FIVE"][stars(at) - 1]],
    ["rating", (at) => `ui_bubble_rating bubble_${stars(at)}0`],
    ["recommendation", (at) => (at % 3 ? "Recommended" : "Not Recommended")],
    ["Satisfaction", (at) => ["Very satisfied", "Neutral", "Dissatisfied"][at % 3]],
  ])("is found under %s, and neither it, a count of votes nor an age is the item", async (heading, rating) => {
    const row = (at) => ({ funny: at % 6, x: `${2 + (at % 3)} weeks ago`, [heading]: rating(at), review: said(at) });
    const { reviews } = await drafted({ "alder.csv": rows(row) });
    expect(reviews).toEqual({ file: "alder.csv", text: "review", rating: heading });
  });

  it("is not the average in a table with one row for each item", async () => {
    const row = (at) => ({
      product_id: `p${at}`,
      rating: 4 + (at % 9) / 10,
      rating_count: 90 + at,
      user_id: `u${at}`,
      review_id: `r${at}`,
      review: said(at),
    });
    const { reviews } = await drafted({ "a.csv": rows(row) });
    expect([reviews.text, reviews.rating]).toEqual(["review", undefined]);
  });
});

it("reads neither a review's preview nor a count of helpful votes as writing", async () => {
  const full = (at) => `${said(at)} ${said(at + 1)}`;
  const helpful = (at) => `${2 + at} Personen fanden diese Informationen hilfreich`;
  const row = (at) => ({ shop: shop(at), review_start: `${full(at).slice(0, 50)}…`, review: full(at), x: helpful(at) });
  const { reviews, notes } = await drafted({ "a.csv": rows(row) });
  expect(reviews.text).toBe("review");
  expect(notes).toContain('not read: "review_start"');
});

describe("a JSON wrapper", () => {
  const reviewsFrom = (first) => Array.from({ length: 20 }, (_, at) => ({ text: said(first + at), stars: stars(at) }));
  const wrapped = (at) =>
    JSON.stringify({ request_id: at, reviews: reviewsFrom(20 * at), info: { name: SHOPS[at], price: `$${10 + at}` } });

  it("gives its item a name and a price, and takes next month's file", async () => {
    const files = { "1.json": wrapped(0), "2.json": wrapped(1) };
    const { names, counts, features } = await drafted(files);
    expect([names, counts, features.price.column]).toEqual([SHOPS.slice(0, 2), [20, 20], "info.price"]);
    const more = { "3.json": JSON.stringify({ info: { name: SHOPS[1] }, reviews: reviewsFrom(40) }) };
    expect((await added(files, more)).counts).toEqual({ [SHOPS[0]]: 20, [SHOPS[1]]: 40 });
  });

  it("is no item where its reviews name their own", async () => {
    const reviews = Array.from({ length: ROWS }, (_, at) => ({ shop: shop(at), text: said(at) }));
    expect((await drafted({ "a.json": JSON.stringify({ title: "June", pages: 1, reviews }) })).names).toEqual(SHOPS);
  });
});

describe("a shop's catalogue", () => {
  it("keeps apart one model's listings, and what tells them apart is still a feature", async () => {
    const row = (at) => ({
      marca: `Make ${at % 6}`,
      modelo: `Type ${"ABCDEF"[at % 6]}`,
      kilometraje: 1000 * at + 500,
      discounted_price: 9000 + at,
      vendedor: SHOPS[at % 3],
    });
    const { items, features, names } = await drafted({ "cars.csv": rows(row) });
    expect([items.id, names.length]).toEqual([["modelo", "kilometraje"], ROWS]);
    expect(features.vendedor).toBeUndefined();
    expect([features.kilometraje.better, features.price.better]).toEqual(["lower", "lower"]);
  });

  it("takes a product's price from its first variant", async () => {
    const variants = (at) => ["S", "M"].map((title) => ({ title, price: `${20 + at}.00` }));
    const products = Array.from({ length: ROWS }, (_, at) => ({
      id: at,
      title: `Tee ${at}`,
      vendor: "A",
      handle: `t${at}`,
      tags: [],
      variants: variants(at),
    }));
    const { features } = await drafted({ "products.json": JSON.stringify({ products }) });
    expect(features.price.column).toBe("variants.price");
  });

  it("reads allowances, kinds of storage, badges and mixed price levels, and warns of currencies", async () => {
    const row = (at) => ({
      name: `Plan ${at}`,
      price: ["$$", "$10–20", "$"][at % 3],
      allowance: ["5GB", "Unlimited", "500MB"][at % 3],
      storage: ["256GB SSD", "1TB HDD"][at % 2],
      terms: at % 2 ? "Free cancellation" : "",
      tier: at % 9 ? "Free" : "Paid",
      currency: ["USD", "CAD"][at % 2],
    });
    const { features, notes, scope } = await drafted({ "plans.csv": rows(row) });
    const category = { type: "categorical" };
    expect(features).toMatchObject({ storage: category, terms: category, tier: category });
    expect([features.price.type, features.allowance.levels]).toEqual(["numeric", ["500MB", "5GB", "Unlimited"]]);
    expect(notes).toContain("several currencies");
    expect(scope.same).toEqual(["currency"]);
  });
});

describe("pages as scrapers copy them", () => {
  const days = ({ plan }) =>
    [...plan.reviews.perReview.days].map((number) => new Date(number * 86_400_000).toISOString().slice(0, 10));

  it("takes a place for the item only where its cells behave so", async () => {
    const review = (at) => ({ Name: person(at), Rating: stars(at), Review: said(at) });
    const towns = await drafted({
      "kettle.csv": rows((at) => ({ ...review(at), Place: ["Ely", "Rye", "Hull"][at % 3] })),
    });
    expect(towns.names).toEqual(["kettle"]);
    expect((await drafted({ "r.csv": rows((at) => ({ ...review(at), Place: shop(at) })) })).names).toEqual(SHOPS);
  });

  it.each([
    ["url", (name, page) => `https://shop.example/${name}/ref=next_${page}?ie=UTF8&pageNumber=${page}`],
    ["source", (name, page) => `https://shop.example/${name}${page > 1 ? `?page=${page}` : ""}`],
    ["link", (name, page) => `https://shop.example/${name}/page/${page}`],
  ])("makes one item of all the pages under %s", async (heading, link) => {
    const items = ["alder", "birch", "cedar"];
    const row = (at) => ({ [heading]: link(items[of(at)], 1 + (at % 4)), text: said(at), rating: stars(at) });
    const { names, counts } = await drafted({ "r.csv": rows(row) });
    expect([names, counts]).toEqual([items.map((name) => `https://shop.example/${name}`), [20, 20, 20]]);
  });

  it.each([["3.0"], ["March"]])("joins a date from its year, month (%s) and day", async (Month) => {
    const row = (at) => ({ shop: shop(at), text: said(at), Day: 1 + (at % 28), Month, Year: 2024 + (at % 2) });
    const draft = await drafted({ "r.csv": rows(row) });
    expect(draft.reviews.date).toEqual(["Year", "Month", "Day"]);
    expect(days(draft)).toEqual(expect.arrayContaining(["2024-03-01", "2025-03-02"]));
  });

  it("reads a date after the reviewer's name, and not as the review", async () => {
    const when = (at) => (at % 5 ? "May 2023" : "Yesterday");
    const row = (at) => ({ "Review Date": `${person(at)}1985 wrote a review ${when(at)}`, "Review Text": said(at) });
    const draft = await drafted({ "r.csv": rows(row) });
    expect(draft.reviews).toMatchObject({ text: "Review Text", date: "Review Date" });
    expect([...draft.plan.reviews.perReview.days]).toContain(Date.UTC(2023, 4) / 86_400_000);
  });

  it("says that times ago give no trends", async () => {
    const { notes } = await drafted({ "r.csv": rows((at) => ({ text: said(at), when: `${2 + (at % 9)} weeks ago` })) });
    expect(notes).toContain('There are no trends: "when"');
  });

  it("reads a price around the words that stand in for one, and owns up to a price that it cannot read", async () => {
    const row = (at) => ({ name: `Van ${at}`, fiyat: at % 6 ? `${100 + at} TL` : "Ask us" });
    const { features } = await drafted({ "vans.csv": rows(row) });
    expect(features.price).toMatchObject({ column: "fiyat", better: "lower", missing: ["Ask us"] });
    const unread = await drafted({
      "vans.csv": rows((at) => ({ name: `Van ${at}`, price: `$${100 + at} plus fuel` })),
    });
    expect([unread.features, unread.notes]).toEqual([{}, expect.stringContaining('"$100 plus fuel" is not a number')]);
  });

  it("tells distance run from fuel economy, and makes no feature of a discount or a count of ratings", async () => {
    const row = (at) => ({
      name: `Van ${at}`,
      price: 900 + at,
      discount: `-${10 + (at % 5)}%`,
      ratings: 700 * at,
      Kilometers_Driven: 1000 * at,
      mileage: 10 + (at % 9),
    });
    const { features } = await drafted({ "vans.csv": rows(row) });
    expect(Object.keys(features)).toEqual(["price", "mileage", "kilometers_driven"]);
    expect([features.kilometers_driven.better, features.mileage.better]).toEqual(["lower", "unknown"]);
  });

  it("joins no items because they share a part's name", async () => {
    const row = (at) => ({
      processor_name: `Core ${"xyz"[at % 3]}`,
      ram_type: `DDR${4 + (at % 2)}`,
      disk: 100 + (at >> 1),
      price: 500 + (at % 20),
    });
    const { names, features } = await drafted({ "laptops.csv": rows(row, 180) });
    expect([names.length, features.ram_type?.always]).toEqual([180, undefined]);
  });

  it("keeps apart the listings of a model that many of them share", async () => {
    const row = (at) => ({ name: ["Wren", "Lark"][at % 2], price: 900 + at, link: `https://cars.example/${at}` });
    expect((await drafted({ "cars.csv": rows(row) })).plan.ids).toHaveLength(ROWS);
  });

  it("takes no mark for one aspect as the rating", async () => {
    const row = (at) => ({ review: said(at), Crew: stars(at), Legroom: stars(at + 1), Meals: stars(at + 2) });
    expect((await drafted({ "r.csv": rows(row) })).reviews.rating).toBeUndefined();
    const { reviews } = await drafted({
      "r.csv": rows((at) => ({ ...row(at), Recommended: at % 3 ? "yes" : "no" })),
    });
    expect([reviews.rating, Object.keys(reviews.marks)]).toEqual(["Recommended", ["crew", "legroom", "meals"]]);
  });

  it("looks at every row of a name that repeats often", async () => {
    const row = (at) => ({ model: at < 40 ? "Book" : `Pad ${at}`, weight: Math.min(at, 38) + 1, price: 500 + at });
    const { items, names } = await drafted({ "laptops.csv": rows(row, 120) });
    expect([items.id, items.repeats, names.length]).toEqual([["model", "weight"], "first", 119]);
  });
});
