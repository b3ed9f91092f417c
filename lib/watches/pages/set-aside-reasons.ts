// The web app uses these too, so nothing here may need a schema.

/** Why an edit can be set aside, as users are told it. */
export const SET_ASIDE_REASONS = {
  churn: "Text that differs at every visit, such as a counter or a rotating quote",
  clock: "Dates, times and countdowns that moved with the clock",
  recurring: "Text that alternates, and figures that change run after run",
  listing: "Entries that passed to another page of a list",
  navigation: "Links that only point to a page that came or went",
  order: "Menus in a new order",
  price: "Text that repeats a reported price change",
  reading: "Text that Compset could see in only one of the two runs",
} as const;

export type SetAsideReason = keyof typeof SET_ASIDE_REASONS;

/** What differs only in how it was read is not the site's doing, and is never reported. */
export const REPORTABLE_REASONS = (Object.keys(SET_ASIDE_REASONS) as SetAsideReason[]).filter(
  (reason) => reason !== "reading",
);
