/** @limit Rows in one export, which is items times k. */
export const MAX_EXPORT_ROWS = 50_000_000;
/** @limit Rows in one file of an export, which is as many as a spreadsheet opens. An xlsx export is one file. */
export const EXPORT_FILE_ROWS = 1_000_000;
/** An export also goes on in another file once one holds this many characters. */
export const EXPORT_FILE_CHARACTERS = 100_000_000;
/** An export with more items or rows than these is spread over functions, a few seconds of work to each. */
export const EXPORT_PART_ITEMS = 2_000;
export const EXPORT_PART_ROWS = 50_000;
export const MAX_SEARCH_WORK = {
  "cminer++": Infinity,
  /** @limit Items times segments for `algorithm=cminer`, which then takes about half of a request's time. */
  cminer: 1_500_000_000,
  /** @limit Items times segments for `algorithm=gminer`. */
  gminer: 200_000_000,
  /** @limit Items times segments for `algorithm=naive`. */
  naive: 5_000_000_000,
};
