/** @limit Hours for which an ended job and its files are kept. */
export const JOB_KEPT_HOURS = 24;
