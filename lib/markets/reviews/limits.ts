/** @limit The characters in a quoted sentence; a longer one is cut down to the part around the feature. */
export const MAX_EVIDENCE_LENGTH = 240;
