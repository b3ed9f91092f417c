/** @limit The characters in a quoted sentence; a longer one is cut down to the part around the remark. */
export const MAX_EVIDENCE_LENGTH = 240;
/** @limit The characters of a review's text that are read for opinions; the rest is ignored. */
export const MAX_READ_LENGTH = 20_000;
/** @limit Themes of complaint in a market, and as many of praise; the rarest are left out. */
export const MAX_THEMES = 300;
