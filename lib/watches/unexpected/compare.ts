import { NotFoundError } from "../../core/errors.ts";
import { addressesOf, plainAddress } from "../changes/page-outcomes.ts";
import type { Crawl, CrawledPage } from "../pages/crawl.ts";
import { type Known, knownSchema, type PageComparison, type Term, type Unexpected } from "../pages/report.ts";
import { titleParts } from "../pages/text.ts";
import { Corpus, codeOf, type Document, headingsOf } from "./corpus.ts";
import { outgoingLinks, unexpectedLinks } from "./outgoing.ts";
import { ownName } from "./own-name.ts";
import { ConceptJudge, type KnownTerms } from "./page-concepts.ts";
import { unexpectedness } from "./scores.ts";
import { Similarity } from "./similarity.ts";
import { identifiersIn, Vocabulary } from "./vocabulary.ts";

export interface UnexpectedOptions {
  /** Their baseline before this run. With it, what is newly unexpected is marked, and listed even past the limit. */
  previous?: Crawl;
  rankBy?: "terms" | "concepts";
  /** How many terms, pages and linked sites to list. */
  limit?: number;
}

/** Below this cosine, our closest page is about something else. */
const MIN_SIMILARITY = 0.1;
/** A page with this many terms or concepts ranks at half its score, which keeps stubs off the top. */
const HALF_WEIGHT = { terms: 50, concepts: 10 };
/** How far a score must rise between runs to be news. */
const NEWS = { term: 0.5, page: 0.15 };
/** What a use adds to a term's prominence, where one in the text adds 1. A page is recent for some weeks after it came. */
const PROMINENCE = { title: 4, heading: 2, recent: 4, recentMs: 30 * 24 * 3600_000 };
const TERMS_PER_PAGE = 15;
const EXAMPLES_PER_TERM = 3;
const HOUSEKEEPING =
  /\/(?:privacy|cookies?|terms|legal|imprint|impressum|datenschutz|log-?in|sign-?in|cart|basket)(?:[-_](?:policy|notice|statement|of|and|use|service|conditions))*(?:\.\w+)?\/?$/i;

const nameOf = ({ page: { url, title } }: Document) => ({ url, title });
const flag = (isNew: boolean) => (isNew ? { new: true } : {});

/** The first `limit` items, and as many again of the new ones that rank lower. */
function shortlist<Item>(ranked: Item[], limit: number, isNew: (item: Item) => boolean | undefined): Item[] {
  return [...ranked.slice(0, limit), ...ranked.slice(limit).filter(isNew).slice(0, limit)];
}

function readable({ pages }: Crawl): CrawledPage[] {
  return pages
    .filter(({ condition }) => condition === "ok")
    .sort((a, b) => a.url.length - b.url.length || (a.url < b.url ? -1 : 1));
}

function documentAt({ documents }: Corpus, url: string, whose: string): Document {
  const wanted = plainAddress(URL.parse(url, documents[0]?.page.url)?.href.split("#")[0] ?? url);
  const document = documents.find(({ page }) => addressesOf(page).some((address) => plainAddress(address) === wanted));
  if (!document) throw new NotFoundError(`The last crawl of ${whose} site has no readable page at ${url}.`);
  return document;
}

/** The five comparisons of Liu, Ma and Yu, between our site and one rival's. */
export class Comparison {
  readonly #crawls: { ours: Crawl; theirs: Crawl };
  readonly #marks: Known;
  readonly #vocabulary: Vocabulary;
  readonly #ours: Corpus;
  readonly #theirs: Corpus;
  readonly #known: KnownTerms;
  readonly #similarity: Similarity;
  readonly #concepts: ConceptJudge;

  constructor(ours: Crawl, theirs: Crawl, known: Known = knownSchema.parse({})) {
    const vocabulary = new Vocabulary(identifiersIn([...ours.pages, ...theirs.pages].flatMap(codeOf)));
    this.#vocabulary = vocabulary;
    this.#crawls = { ours, theirs };
    this.#marks = known;
    this.#ours = new Corpus(readable(ours), vocabulary);
    this.#theirs = new Corpus(this.#inOurLanguages(readable(theirs)), vocabulary);
    const name = ownName(theirs, this.#theirs, vocabulary);
    this.#known = {
      name,
      terms: new Set([...name, ...vocabulary.termsOf(known.terms.join(" "))]),
      concepts: known.concepts.map((concept) => vocabulary.termsOf(concept)),
    };
    this.#similarity = new Similarity(this.#ours, this.#theirs, vocabulary.size);
    this.#concepts = new ConceptJudge(this.#ours, this.#theirs, this.#similarity.idf, this.#known);
  }

  /** What their whole site says that ours does not. */
  unexpected({ previous, rankBy = "terms", limit = 30 }: UnexpectedOptions = {}): Unexpected {
    const before = previous?.pages.length ? previous : undefined;
    const earlier = before && new Corpus(this.#inOurLanguages(readable(before)), this.#vocabulary);
    const knownPages = new Set(this.#marks.pages.map(plainAddress));
    const documents = this.#theirs.documents.filter(({ page }) => !HOUSEKEEPING.test(page.url));
    const unknown = documents.filter(({ page }) => !addressesOf(page).some((url) => knownPages.has(plainAddress(url))));
    const { ours, theirs } = this.#crawls;
    const links = unexpectedLinks(
      outgoingLinks(theirs),
      outgoingLinks(ours),
      this.#marks.links,
      before && outgoingLinks(before),
    );
    return {
      terms: this.#siteTerms(documents, limit, earlier),
      pages: this.#pages(unknown, rankBy, limit, earlier),
      links: shortlist(links, limit, (link) => link.new),
    };
  }

  /** Their pages that are most like one of ours, each compared with it. */
  corresponding(ourUrl: string, limit = 10): PageComparison[] {
    const ours = documentAt(this.#ours, ourUrl, "our");
    const { documents } = this.#theirs;
    return [...this.#similarity.cosines(ours, documents).entries()]
      .filter(([, cosine]) => cosine > 0)
      .sort((a, b) => b[1] - a[1])
      .slice(0, limit)
      .map(([at]) => this.#compare(ours, documents[at]));
  }

  pair(ourUrl: string, theirUrl: string): PageComparison {
    return this.#compare(documentAt(this.#ours, ourUrl, "our"), documentAt(this.#theirs, theirUrl, "their"));
  }

  #compare(ours: Document, theirs: Document): PageComparison {
    const theirLinks = outgoingLinks(this.#crawls.theirs, [theirs.page]);
    return {
      ours: nameOf(ours),
      theirs: nameOf(theirs),
      similarity: this.#similarity.cosines(ours, [theirs])[0],
      terms: this.#pageTerms(theirs, ours),
      concepts: this.#concepts.againstPage(theirs, ours),
      links: unexpectedLinks(theirLinks, outgoingLinks(this.#crawls.ours, [ours.page]), this.#marks.links),
    };
  }

  /** Every word of a translation would be unexpected, and none of it news. */
  #inOurLanguages(pages: CrawledPage[]): CrawledPage[] {
    const languages = new Set(this.#crawls.ours.pages.map(({ language }) => language ?? "en"));
    const shared = pages.some(({ language }) => language && languages.has(language));
    return shared ? pages.filter(({ language }) => !language || languages.has(language)) : pages;
  }

  #siteScore(term: number, theirs: Corpus): number {
    return this.#known.terms.has(term) ? 0 : unexpectedness(this.#ours.tf(term), theirs.tf(term));
  }

  #pageScore({ terms }: Document, theirs: Corpus): number {
    return terms.reduce((sum, term) => sum + this.#siteScore(term, theirs), 0) / (terms.length || 1);
  }

  /** By term: how much the site makes of it, and the terms that stand in a title or a heading. */
  #prominence(documents: Document[]): { spread: Float64Array; headed: Set<number> } {
    const spread = new Float64Array(this.#theirs.counts.length);
    const headed = new Set<number>();
    const now = documents.reduce((latest, { page }) => Math.max(latest, page.fetchedAt ?? 0), 0);
    // A heading that every page repeats is said once.
    const said = new Set<string>();
    const termsIn = (texts: string[]) =>
      new Set(
        texts.filter((text) => !said.has(text) && said.add(text)).flatMap((text) => this.#vocabulary.termsOf(text)),
      );
    for (const { page, terms, counts } of documents) {
      const [titled, inHeading] = [termsIn(titleParts(page.title)), termsIn(headingsOf(page))];
      const isRecent = page.addedAt !== undefined && now - page.addedAt < PROMINENCE.recentMs;
      for (const [at, term] of terms.entries()) {
        const place = titled.has(term) ? PROMINENCE.title : inHeading.has(term) ? PROMINENCE.heading : 0;
        if (place > 0) headed.add(term);
        // Each further use on one page counts for less, so that a theme of the site outranks one page's pet word.
        spread[term] += (Math.sqrt(counts[at]) + place) * (isRecent ? PROMINENCE.recent : 1);
      }
    }
    return { spread, headed };
  }

  #siteTerms(documents: Document[], limit: number, earlier?: Corpus): Unexpected["terms"] {
    const theirs = this.#theirs;
    const { spread, headed } = this.#prominence(documents);
    const ranked = [...spread.keys()]
      .map((term) => {
        const score = this.#siteScore(term, theirs);
        const isNew = earlier !== undefined && score - this.#siteScore(term, earlier) >= NEWS.term;
        return { term, score, isNew, weight: spread[term] * (this.#similarity.idf[term] + 1e-9) * score ** 16 };
      })
      .filter(({ term, score }) => score > 0 && spread[term] > 0)
      .sort((a, b) => b.weight - a.weight);
    const listed = shortlist(
      ranked,
      limit,
      ({ term, isNew }) => isNew && (theirs.counts[term] > 1 || headed.has(term)),
    ).sort((a, b) => Number(b.isNew) - Number(a.isNew));

    const uses = new Map(listed.map(({ term }) => [term, [] as { url: string; count: number }[]]));
    for (const { page, terms, counts } of documents) {
      for (const [at, term] of terms.entries()) uses.get(term)?.push({ url: page.url, count: counts[at] });
    }
    return listed.map(({ term, score, isNew }) => ({
      term: theirs.written(term),
      score,
      pages: theirs.pages[term],
      examples: (uses.get(term) ?? [])
        .sort((a, b) => b.count - a.count)
        .slice(0, EXAMPLES_PER_TERM)
        .map(({ url }) => url),
      ...flag(isNew),
    }));
  }

  #pages(documents: Document[], rankBy: "terms" | "concepts", limit: number, earlier?: Corpus): Unexpected["pages"] {
    const formerScores = new Map(
      earlier?.documents.flatMap((document) => {
        const score = this.#pageScore(document, earlier);
        return [document.page.fingerprint, ...addressesOf(document.page)].map((key) => [key, score] as const);
      }),
    );
    const allConcepts = rankBy === "concepts" ? this.#concepts.againstSite(documents) : undefined;
    const ranked = documents
      .map((document, at) => {
        const { url, fingerprint } = document.page;
        const score = this.#pageScore(document, this.#theirs);
        const former = formerScores.get(url) ?? formerScores.get(fingerprint) ?? 0;
        const isNew = earlier !== undefined && !formerScores.has(fingerprint) && score - former >= NEWS.page;
        const basis = allConcepts?.[at] ?? { score, count: document.terms.length };
        const rank = (basis.score * basis.count) / (basis.count + HALF_WEIGHT[rankBy]);
        return { document, score, isNew, rank, concepts: allConcepts?.[at] };
      })
      .filter(({ rank }) => rank > 0)
      .sort((a, b) => b.rank - a.rank);
    const listed = shortlist(ranked, limit, ({ isNew }) => isNew).sort((a, b) => Number(b.isNew) - Number(a.isNew));
    const listedConcepts = allConcepts ? [] : this.#concepts.againstSite(listed.map(({ document }) => document));

    return listed.map(({ document, score, isNew, concepts }, at) => {
      const cosines = this.#similarity.cosines(document, this.#ours.documents);
      const similarity = cosines.reduce((a, b) => Math.max(a, b), 0);
      const closest = similarity >= MIN_SIMILARITY ? this.#ours.documents[cosines.indexOf(similarity)] : undefined;
      const againstSite = concepts ?? listedConcepts[at];
      return {
        ...nameOf(document),
        score,
        conceptScore: againstSite.score,
        closest: closest ? { ...nameOf(closest), similarity } : null,
        terms: this.#pageTerms(document, closest),
        concepts: closest ? this.#concepts.againstPage(document, closest) : againstSite.shown(),
        ...flag(isNew),
      };
    });
  }

  /** Against one page of ours or, without one, our whole site. */
  #pageTerms(theirs: Document, ours?: Document): Term[] {
    const ourTfs = ours && new Map(Array.from(ours.terms, (term, at) => [term, ours.counts[at] / ours.highest]));
    return Array.from(theirs.terms, (term, at) => {
      const tf = theirs.counts[at] / theirs.highest;
      const score = unexpectedness(ourTfs ? (ourTfs.get(term) ?? 0) : this.#ours.tf(term), tf);
      return { term, score, weight: tf * this.#similarity.idf[term] };
    })
      .filter(({ term, score }) => score > 0 && !this.#known.terms.has(term))
      .sort((a, b) => b.score - a.score || b.weight - a.weight)
      .slice(0, TERMS_PER_PAGE)
      .map(({ term, score }) => ({ term: this.#theirs.written(term), score }));
  }
}
