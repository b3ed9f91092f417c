export { estimate } from "./estimate";
export { appendToBlock, findDominators } from "./item-list";
export { applyCaps, sumTier, weighNeeds } from "./prefix-tree";
export { countAllValues, sift } from "./sift";
