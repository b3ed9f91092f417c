export const MAX_EXPORT_ROWS = 50_000_000;
/** An export goes on in another file once one holds this many characters, or as many rows as a spreadsheet opens. */
export const EXPORT_FILE_CHARACTERS = 100_000_000;
export const EXPORT_FILE_ROWS = 1_000_000;
/** Items times segments. At these sizes each algorithm takes up to about 15 s on one core, and a request has 29 s. */
export const MAX_SEARCH_WORK = {
  "cminer++": Infinity,
  cminer: 1_500_000_000,
  gminer: 200_000_000,
  naive: 5_000_000_000,
};
