export const MAX_FEATURES = 200;
/** Distinct needs over all segments: features, categorical values and thresholds. */
export const MAX_NEEDS = 2_000;
export const MAX_SEGMENTS = 500_000;
export const MAX_K = 10_000;
export const MAX_SCOPE_RULES = 50;
/** The items of a portfolio that one answer covers. */
export const MAX_PORTFOLIO_PAGE = 200;
export const MAX_NOT_RIVALS = 500;
