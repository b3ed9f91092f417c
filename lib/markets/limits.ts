/** @limit Features in a market. */
export const MAX_FEATURES = 200;
/** @limit Distinct needs over all segments: features, categorical values and thresholds. */
export const MAX_NEEDS = 5_000;
/** @limit Customer segments in a market. */
export const MAX_SEGMENTS = 500_000;
/** @limit Rivals in one list. */
export const MAX_K = 10_000;
/** @limit Scope rules of each kind, in a market file or a request. */
export const MAX_SCOPE_RULES = 50;
/** @limit Items on one page of a portfolio. */
export const MAX_PORTFOLIO_PAGE = 200;
/** @limit Segments that `versus` lists. */
export const MAX_LISTED_SEGMENTS = 10_000;
/** @limit Items that `rival-of` names in its answer. Its file has them all. */
export const MAX_LISTED_RIVAL_OF = 1_000;
/** @limit Rivals at the head of a list that come with their reasons, which keeps the longest list within one reply. */
export const MAX_EXPLAINED = 1_000;
