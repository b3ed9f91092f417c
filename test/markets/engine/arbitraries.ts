import fc from "fast-check";

const oneOf = fc.constantFrom;
const maybe = (arbitrary) => fc.option(arbitrary, { freq: 5 });
const some = (shape, required = []) => fc.record(shape, { requiredKeys: required });
const IDS = ["10", "9", "B", "a", "b", "c/d", "é", "__proto__", "z", "Z", "07", "7"];

const feature = (own) =>
  fc
    .tuple(
      own,
      some({ weight: oneOf(0.25, 0.8, 1), always: oneOf(true, false, false), fixed: oneOf(true, false, false) }),
    )
    .map(([type, common]) => ({ ...type, ...common }));

const features = fc.record({
  price: feature(
    oneOf(
      { type: "numeric", better: "lower" },
      { type: "numeric", better: "lower", range: [64, 128] },
      {
        type: "numeric",
        better: "lower",
        demand: [
          [60, 1],
          [92, 0.5],
          [156, 0],
        ],
      },
    ),
  ),
  size: feature(oneOf({ type: "numeric" }, { type: "numeric", range: [0, 4] })),
  stars: feature(oneOf({ type: "ordinal", levels: [2, 3, 5] })),
  parking: feature(oneOf({ type: "binary" })),
  amenities: feature(oneOf({ type: "categorical" })),
  cuisine: feature(oneOf({ type: "categorical" })),
  staff: feature(oneOf({ type: "opinion" })),
});

export const cellArbitraries = {
  price: maybe(oneOf(50, 80, 100, 115, 120, 150, 200)),
  size: maybe(fc.integer({ min: 0, max: 5 })),
  stars: maybe(oneOf(2, 3, 5)),
  parking: fc.boolean(),
  amenities: fc.subarray(["pool", "gym", "wifi"]),
  cuisine: fc.subarray(["pizza", "thai"]),
  kind: maybe(oneOf("flat", "flat", "room")),
  host: maybe(oneOf("1", "2", "3", "4")),
  lat: maybe(oneOf(60, 60.01, 60.03)),
  lon: maybe(oneOf(179.9, 179.94, 179.99, -179.98)),
};

const MENTIONS = ["price", "size", "stars", "parking", "staff", "amenities", "cuisine"];
const VALUES = ["amenities=pool", "amenities=gym", "amenities=sauna", "cuisine=pizza", "cuisine=thai"];
const THRESHOLDS = ["price<=100", "price<120", "size>=2", "size!=3", "stars>=3", "stars>4"];

const review = fc
  .record({
    item: oneOf(...IDS.slice(0, 8), "gone"),
    needs: fc.subarray([...MENTIONS, ...VALUES], { maxLength: 3 }),
    kind: fc.boolean(),
  })
  .map(({ kind, ...rest }) => ({ ...rest, positive: kind ? rest.needs : [] }));

const segment = fc.tuple(
  fc
    .subarray([...MENTIONS, ...VALUES, ...THRESHOLDS], { minLength: 1, maxLength: 3 })
    .map((needs) => needs.join(" + ")),
  fc.integer({ min: 2, max: 9 }),
);

const scope = some({
  same: oneOf(["kind"], ["stars"], []),
  different: oneOf(["host"], []),
  within: oneOf({ price: "15%" }, { price: "50%" }, { size: "100%" }, {}),
  near: oneOf(3, 50).map((km) => ({ lat: "lat", lon: "lon", km })),
  where: fc.subarray(["reviews>=1", "size<5", "stars!=2"], { maxLength: 1 }),
});

/** Small markets that use every part of the model, with many ties and empty cells. */
export const plainMarkets = some(
  {
    features,
    items: fc
      .array(fc.record(cellArbitraries), { minLength: 1, maxLength: IDS.length, size: "max" })
      .map(([first, ...rest]) => [{ ...first, price: first.price ?? 100, size: first.size ?? 1, stars: 3 }, ...rest])
      .map((items) => items.map((cells, at) => ({ id: IDS[at], ...cells }))),
    reviews: fc.array(review, { maxLength: 25, size: "max" }),
    segments: fc.array(segment, { minLength: 1, maxLength: 5 }),
    scope,
    opinions: oneOf("smoothed", "paper"),
    minCustomers: oneOf(0, 0, 1, 2),
    hasVariants: fc.boolean(),
  },
  ["features", "items", "reviews", "segments"],
).map(({ hasVariants, ...plain }) => ({
  ...plain,
  variants: hasVariants && plain.items.length > 3 ? [IDS.slice(0, 3), IDS.slice(2, 4)] : [],
}));
