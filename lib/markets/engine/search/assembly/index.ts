export { applyCaps, sumTier, weighNeeds } from "./prefix-tree";
export { appendToBlock, findDominators } from "./shelf";
export { sift } from "./sift";
