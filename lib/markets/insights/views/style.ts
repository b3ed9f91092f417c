/** For what this folder draws, in the app and in the brief's file alike. The colours are the app's. */
export const INSIGHTS_STYLE = `
.trend-charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 290px), 1fr)); gap: 14px 24px; }
.trend-chart { break-inside: avoid; }
.trend-chart figcaption { color: var(--muted); font-size: .85em; }
.trend-chart strong { color: var(--ink); }
.trend-chart svg { display: block; width: 100%; margin-top: 4px; }
.trend-chart text { fill: var(--muted); font-size: 9.5px; text-anchor: middle; }
.trend-chart text.end { text-anchor: end; }
:is(.trend-chart, .dots) path { fill: none; stroke-linecap: round; stroke-linejoin: round; }
path.grid { stroke: var(--line); }
path.ours { stroke: var(--accent); stroke-width: 2; }
path.theirs { stroke: var(--rival); stroke-width: 1.8; }
path.whole { stroke: var(--other); stroke-width: 1.3; stroke-dasharray: 1 3.5; }
path.theirs.lone, path.whole.lone { stroke-width: 5; stroke-dasharray: none; }
path.shift { stroke: var(--ink); stroke-dasharray: 4 3; }
rect.range { fill: var(--accent); opacity: .15; }
rect.count { fill: var(--edge); }
rect.target { fill: var(--ink); opacity: 0; }
a:is(:hover, :focus-visible) rect.target { opacity: .08; }
circle.solid { fill: var(--accent); }
circle.faint { fill: var(--surface); stroke: var(--accent); opacity: .6; }
.trend-key { display: flex; flex-wrap: wrap; gap: 2px 16px; margin-top: 8px; color: var(--muted); font-size: .8em; }
.trend-key li::before { display: inline-block; width: 14px; margin-right: 6px; vertical-align: middle; content: ""; }
.trend-key .ours::before { border-top: 2px solid var(--accent); }
.trend-key .theirs::before { border-top: 2px solid var(--rival); }
.trend-key .whole::before { border-top: 2px dotted var(--other); }
.trend-key .shift::before { width: 0; height: 12px; border-left: 1px dashed var(--ink); }
.trend-key .range::before { width: 8px; height: 12px; background: var(--accent); opacity: .2; }
.trend-key .count::before { width: 8px; height: 7px; background: var(--edge); }

.sheet { overflow-x: auto; }
.sheet table { width: 100%; border-collapse: collapse; font-size: .92em; }
.sheet :is(th, td) { padding: .3em 1em .3em 0; line-height: 1.3; text-align: left; }
.sheet tr > :last-child { padding-right: 0; }
.sheet thead th { color: var(--muted); font-size: .88em; font-weight: 500; vertical-align: bottom; }
.sheet tbody tr { border-top: 1px solid var(--line); break-inside: avoid; }
.sheet tbody th { min-width: 6em; font-weight: 600; }
.sheet tbody th:has(small) { min-width: 13em; }
.sheet td { white-space: nowrap; }
.sheet .numeric { font-variant-numeric: tabular-nums; text-align: right; }
.sheet small, .shifts small { font-size: .85em; }
.dots { display: block; width: 8.5em; }
.verdict { display: inline-block; padding: 1px 8px; border-radius: 10px; background: var(--sunken); color: var(--muted); font-size: .88em; font-weight: 600; }
.verdict.better { background: var(--accent-soft); }
.verdict.worse { background: var(--bad-soft); }
.change { color: var(--muted); }
:is(.verdict, .change).better, .shifts .better::before { color: var(--accent); }
:is(.verdict, .change).worse, .shifts .worse::before { color: var(--bad); }
.shifts li { position: relative; margin-top: 8px; padding-left: 1.3em; line-height: 1.4; break-inside: avoid; }
.shifts li::before { position: absolute; left: 0; content: "▲"; }
.shifts .worse::before { content: "▼"; }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 290px), 1fr)); gap: 14px 24px; }

.brief { width: 100%; max-width: 860px; margin: 0 auto; padding: clamp(16px, 5vw, 52px); border-radius: 12px; background: var(--surface); font-size: 14.5px; overflow-wrap: break-word; print-color-adjust: exact; }
.brief .eyebrow { display: flex; gap: 16px; justify-content: space-between; padding-bottom: 8px; border-bottom: 2px solid var(--accent); color: var(--accent); font-size: .8em; font-weight: 600; letter-spacing: .06em; text-transform: uppercase; }
.brief h1 { margin: .6em 0 .1em; font-size: 2.1em; font-weight: 700; line-height: 1.15; letter-spacing: -.02em; }
.brief h2 { margin: 1.5em 0 .5em; font-size: 1.25em; font-weight: 650; letter-spacing: -.01em; break-after: avoid; }
.brief h3 { font-size: 1em; font-weight: 650; break-after: avoid; }
.brief small { font-size: .85em; }
.brief .aside { margin-top: 4px; color: var(--muted); font-size: .9em; }
.brief .gist { margin-top: .8em; font-size: 1.2em; line-height: 1.45; }
.brief .caution { margin-top: 1em; padding: 6px 12px; border-radius: 6px; background: var(--warn-soft); color: var(--warn); font-size: .9em; }
.key-figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(130px, 1fr)); gap: 8px; margin-top: 1.2em; }
.key-figures > div { padding: 9px 12px; border-radius: 8px; background: var(--sunken); line-height: 1.3; }
.key-figures dt { color: var(--muted); font-size: .85em; }
.key-figures strong { display: block; margin: 2px 0; font-size: 1.4em; font-weight: 650; letter-spacing: -.02em; }
.to-do { counter-reset: to-do; }
.to-do li { position: relative; margin-top: .8em; padding-left: 2.4em; counter-increment: to-do; break-inside: avoid; }
.to-do li::before { position: absolute; left: 0; width: 1.65em; border-radius: 50%; background: var(--accent); color: var(--surface); font-weight: 650; line-height: 1.65; text-align: center; content: counter(to-do); }
.to-do h3 { font-size: 1.07em; }
.to-do blockquote { margin-top: 4px; padding: 0 0 0 10px; border-left: 2px solid var(--edge); }
.to-do q { font-style: italic; quotes: '"' '"'; unicode-bidi: isolate; }
:is(.to-do, .pieces) small { display: inline; margin-left: 8px; white-space: nowrap; }
.to-do small { white-space: normal; }
.brief .pictures { margin-top: 1.2em; break-inside: avoid; }
.pieces li { margin-top: 6px; line-height: 1.4; break-inside: avoid; }
.brief footer { margin-top: 1.5em; padding-top: 8px; break-before: avoid; border-top: 1px solid var(--line); color: var(--muted); font-size: .78em; break-inside: avoid; }
@media screen and (max-width: 640px) {
  .sheet thead, .sheet td.picture { display: none; }
  .sheet tbody tr { display: grid; grid-template-columns: repeat(3, 1fr); padding: .4em 0; }
  .sheet tbody th { grid-column: 1 / -1; }
  .sheet td, .sheet td.numeric { text-align: left; white-space: normal; }
  .sheet td::before { display: block; color: var(--muted); font-size: .8em; content: attr(data-label); }
}
@page { margin: 14mm 15mm; }
@media print {
  .brief { max-width: none; padding: 0; font-size: 12px; }
  .brief .sheet { overflow: visible; }
  .brief :is(.sheet, .sides, section:has(> .sheet)) { break-inside: avoid; }
}
`;
