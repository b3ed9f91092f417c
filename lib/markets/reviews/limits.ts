/** Evidence longer than this many characters is cut down to the part around the feature. */
export const MAX_EVIDENCE_LENGTH = 240;
