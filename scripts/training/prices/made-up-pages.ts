/* Made-up product pages, listings, plans, menus, tables and prose, with the truth about every amount in them. */
import { seededRandom } from "../../../lib/core/random.ts";
import { NAMES, WORDING } from "./wording.ts";

export type Role = "price" | "former" | "other";

export interface MadeUpPage {
  kind: (typeof KINDS)[number];
  url: string;
  html: string;
  /** By value, since no two amounts of a page are equal. */
  truth: Map<number, { role: Role; name?: string }>;
  /** The page's own price, or which of the other options holds. */
  own: number | "unpriced" | "list";
}

export const KINDS = ["product", "listing", "plans", "menu", "table", "product", "rooms", "prose"] as const;
const INSTALMENTS = [
  "From # a month",
  "#/month",
  "or # per month",
  "Finance from # a week",
  "Only # a month",
  "Rent for #/mo",
];
const ENTRY_STYLES = 25;
/** The style of entry that gives the prices of several sizes. */
const SIZES_STYLE = 22;
const FORMATS = ["$#", "$#", "£#", "€#", "# €", "USD #", "CHF #", "# zł", "<span>$</span><span>#</span>"];

/** Writes one page. A choice that holds for all records of a list is made before the loop over them. */
class Writer {
  readonly truth: MadeUpPage["truth"] = new Map();
  own: MadeUpPage["own"] = "list";
  head = "";
  path = "/";
  format: string;
  hasCents: boolean;
  readonly random: () => number;

  constructor(seed: number) {
    this.random = seededRandom(seed);
    this.format = this.pick(FORMATS);
    this.hasCents = this.odds(0.6);
  }

  odds = (chance: number): boolean => this.random() < chance;
  pick = <Item>(items: readonly Item[]): Item => items[Math.floor(this.random() * items.length)];
  maybe = (chance: number, write: () => string): string => (this.odds(chance) ? write() : "");
  some(items: string[], fewest: number, most: number): string[] {
    const shuffled = items.map((item) => ({ item, key: this.random() })).sort((a, b) => a.key - b.key);
    return shuffled.slice(0, fewest + Math.floor(this.random() * (most - fewest + 1))).map(({ item }) => item);
  }

  /** A way to wrap text: in one of `tags`, half of the time with one of `classes`. */
  box(tags: string, classes = ""): (inner: string) => string {
    const tag = this.pick(tags.split(" "));
    const named = this.maybe(classes ? 0.55 : 0, () => ` class="${this.pick(classes.split(" "))}"`);
    return (inner) => inner && `<${tag}${named}>${inner}</${tag}>`;
  }

  value(role: Role, name?: string, near = 5 + this.random() * 300): number {
    let value = Math.ceil(near) + (this.hasCents ? this.pick([0, 0.5, 0.95, 0.99]) : 0);
    while (this.truth.has(value)) value++;
    this.truth.set(value, { role, name });
    return value;
  }

  money(value: number, wording = "#"): string {
    const digits = value.toFixed(this.hasCents ? 2 : 0);
    return wording.replace("#", () =>
      this.format.replace("#", /^# /.test(this.format) ? digits.replace(".", ",") : digits),
    );
  }

  other = (wordings: string[]): string => this.money(this.value("other"), this.pick(wordings));

  /** Running text, with an amount in most of its sentences. */
  paragraph(): string {
    const sentence = () => {
      const words = this.some(WORDING.prose, 4, 18);
      if (this.odds(0.7))
        words.splice(
          1 + Math.floor(this.random() * words.length),
          0,
          this.other(["#", "#", "#/month", "of #", "from #", "costs #", "at #"]),
        );
      return `${words.join(" ").replace(/^./, (letter) => letter.toUpperCase())}.`;
    };
    return (
      this.maybe(0.4, () => `<h3>${this.pick([...NAMES.plans, ...WORDING.sections])}</h3>`) +
      this.box("p p li")(sentence() + this.maybe(0.5, () => ` ${sentence()}`))
    );
  }

  /** A way to write a price, at times with a former one beside it. */
  priceStyle(saleChance: number): (value: number) => string {
    const tags = this.pick(["span", "span", "div", "p"]);
    const current = this.box(tags, "price sale-price amount price-now money css-x1");
    const wording = this.pick(WORDING.currents);
    const formerWording = this.pick(WORDING.formers);
    const struck = this.box("del s strike");
    const oldClass = this.pick(["old-price", "price--compare", "was", "line-through", "price-original", "msrp"]);
    const style = this.pick(["struck", "struck", "class", "class", "words", "regular", "unmarked", "unmarked"]);
    const [isFormerFirst, hasSaving] = [0.6, 0.4].map(this.odds);
    const hasRanges = this.odds(0.2);
    return (value) => {
      if (hasRanges && this.odds(0.6)) {
        const top = this.money(this.value("other", undefined, value * 1.5));
        const [low, high] = [this.money(value), top].map((amount) =>
          isFormerFirst ? `<span>${amount}</span>` : amount,
        );
        return current(`${low} ${this.pick(["–", "-", "to"])} ${high}`);
      }
      if (!this.odds(saleChance)) return current(this.money(value, style === "regular" ? "Regular price #" : wording));
      const was = this.value("former", undefined, value * (1.2 + this.random()));
      if (style === "regular")
        return current(this.money(was, "Regular price #")) + current(this.money(value, "Sale price #"));
      const former = {
        struck: `<${tags}>${struck(this.money(was))}</${tags}>`,
        class: `<${tags} class="${oldClass}">${this.money(was)}</${tags}>`,
        words: `<${tags}>${this.money(was, formerWording)}</${tags}>`,
      }[style];
      const pair = [
        former ?? `<${tags} class="css-y2">${this.money(was)}</${tags}>`,
        current(this.money(value, wording)),
      ];
      const saving = this.maybe(
        hasSaving ? 1 : 0,
        () =>
          `<span>${this.odds(0.3) ? this.other(["Save #", "You save #"]) : this.pick(["-#%", "#% off", "Save #%"]).replace("#", String(Math.round(100 * (1 - value / was))))}</span>`,
      );
      return (isFormerFirst ? pair : pair.reverse()).join(" ") + saving;
    };
  }

  tiles(names: string[], role: Role): string {
    const [tile, title] = [
      this.box("li div article", "card product tile"),
      this.box("h2 h3 h4 div p span", "title product-name css-a"),
    ];
    const [line, inner] = [this.box("div p span", "meta vendor brand css-b"), this.box("div", "info")];
    const [price, link] = [this.priceStyle(0.3), this.pick(["name", "name", "all", "none"])];
    const [hasBrand, hasText, hasButton, hasBadges, hasExtra, isPriceFirst, isNested] = [
      0.3, 0.25, 0.45, 0.5, 0.25, 0.1, 0.4,
    ].map(this.odds);
    const [extra, button] = [
      this.pick(WORDING.extras),
      this.pick(["Add to cart", "Add to basket", "View details", "Choose options"]),
    ];
    const [isLabelled, isRepeated] = [names.length > 2 ? 0.08 : 0, 0.15].map(this.odds);
    const tiles = names.map((name, at) => {
      const linked = (html: string, part: string) => (link === part ? `<a href="/item/${at}">${html}</a>` : html);
      const badge = () => this.maybe(hasBadges ? 0.4 : 0, () => `<div>${this.pick(WORDING.badges)}</div>`);
      const named =
        (hasBrand ? line(this.pick(WORDING.brands)) : "") +
        (isLabelled ? title("Product name") : "") +
        title(linked(name, "name")) +
        (isRepeated ? `<div>${name}</div>` : "") +
        (hasText ? line(this.pick(WORDING.descriptions)) : "") +
        badge();
      const priced = price(this.value(role, name)) + this.maybe(hasExtra ? 0.8 : 0, () => line(this.other([extra])));
      const parts = [named, isNested ? inner(priced) : priced];
      return tile(
        linked(`${badge()}<img src=a.jpg>${(isPriceFirst ? parts.reverse() : parts).join("")}`, "all") +
          (hasButton ? `<button>${button}</button>` : ""),
      );
    });
    return this.box("div ul section", "grid")(tiles.join(""));
  }

  product(): [string, string] {
    const [name, ...others] = this.some(NAMES.goods, 3, 8);
    const [line, value] = [this.box("p div", "note css-c"), this.value("price", name)];
    const state = this.pick([...Array(10).fill("plain"), "unpriced", "unclear", "unclear"]);
    const extras = () =>
      this.some(WORDING.extras, 0, 2)
        .map((wording) => line(this.other([wording])))
        .join("");
    // A hand-made page writes its price just as it writes the amounts around it.
    const isHandMade = this.odds(0.25);
    let price = isHandMade
      ? this.maybe(0.5, () => line(this.other(INSTALMENTS))) + line(this.money(value))
      : this.box("div p", "price-box product-price")(this.priceStyle(0.35)(value));
    this.own = state === "plain" ? value : "unpriced";
    if (!isHandMade && this.odds(0.2))
      price = price.replace(
        /<\/\w+><\/\w+>$/,
        (end) =>
          ` ${this.money(this.value("other", undefined, value * (0.7 + 2 * this.random())), this.pick(["– #", "to #", "(#/kg)", "(# excl. VAT)"]))}${end}`,
      );
    if (this.odds(0.1)) price += `<p hidden>${this.other(["#", "#/year"])}</p>`;
    if (state === "unpriced") price = line("Currently unavailable");
    if (state === "unclear") {
      const twin = this.box("span p div");
      price = `<div>${this.some(
        [value, this.value("other")].map((each) => twin(this.money(each))),
        2,
        2,
      ).join(" ")}</div>`;
    } else if (state === "plain" && this.odds(0.4)) {
      const [was] = [...this.truth].find(([, { role }]) => role === "former") ?? [];
      const offers = { price: this.odds(0.3) ? (this.odds(0.5) && was) || value + 400 : value };
      this.head = `<script type="application/ld+json">${JSON.stringify({ "@type": "Product", name, offers })}</script>`;
    }
    this.path = this.pick(["/products/a", "/a-thing", "/shop/a.html", "/"]);
    const text = (chance: number) =>
      this.maybe(chance, () => line(this.pick([...WORDING.descriptions, ...WORDING.badges])));
    const button = this.maybe(state === "unpriced" ? 1 : 0.7, () => "<div><button>Add to cart</button></div>");
    const own = `<h1>${name}</h1>${text(0.4)}${this.maybe(0.3, extras)}${price}${this.maybe(0.6, extras)}${text(0.5)}${button}${this.maybe(0.2, extras)}`;
    const heading = this.pick(WORDING.suggestions);
    const related = this.maybe(0.6, () =>
      this.box("section div aside")(
        `<h2>${heading}</h2>${this.tiles(others, /^(?:Our|Shop)/.test(heading) ? "price" : "other")}`,
      ),
    );
    return [name, (this.odds(0.6) ? `<div>${own}</div>` : own) + related];
  }

  listing(): [string, string] {
    const title = this.pick(["Shop", "New in", "Kitchen", "Lamps and desk sets", "Gifts", "Phones"]);
    this.path = this.pick(["/collections/all", "/shop", "/", "/kitchen", "/products/kitchen"]);
    const filter = this.maybe(
      0.25,
      () =>
        `<div class=${this.pick(["facets", "filters", "facets", "side"])}><h3>Price</h3><ul>${[this.pick(["Under #", "# - #"]), "# - #", "# to #", "Over #"].map((range) => `<li>${range.replace(/#/g, () => this.other(["#"]))}</li>`).join("")}</ul></div>`,
    );
    const intro = this.maybe(0.4, () => `<p>${this.pick(WORDING.descriptions)}</p>`);
    return [
      title,
      this.maybe(0.85, () => `<h1>${title}</h1>`) + intro + filter + this.tiles(this.some(NAMES.goods, 2, 9), "price"),
    ];
  }

  cards(names: string[], periods: string[]): string {
    const [card, title] = [
      this.odds(0.8) ? this.box("div section li", "plan card") : String,
      this.box("h2 h3 h3 h4 div p", "name plan-title css-d"),
    ];
    const [line, motto, price] = [
      this.box("p div", "css-e"),
      this.box("p p div h5", "description css-f"),
      this.box("p div h2 h4 footer", "price amount"),
    ];
    const [period, button, wording] = [
      this.pick(periods),
      this.pick(WORDING.buttons),
      this.pick(["#", "#", "#", "From #", "Monthly: #"]),
    ];
    const [hasMotto, hasBullets, hasButton, hasYear, isPeriodApart, hasHeader] = [0.5, 0.6, 0.6, 0.25, 0.2, 0.25].map(
      this.odds,
    );
    const order =
      card === String ? "usual" : this.pick(["usual", "usual", "usual", "usual", "price last", "price first"]);
    const [isYearHidden, hiddenYear] = [this.odds(0.4), this.pick(["#/year", `#${period}`])];
    const hasSide = order === "usual" && this.odds(0.1);
    const year = this.pick(["or #/year", "#/month, billed annually", "Yearly: #", "# per year"]);
    return names
      .map((name, at) => {
        const isFree = at === 0 && this.odds(0.25);
        if (isFree) this.truth.set(0, { role: "price", name });
        const amount =
          isFree && name !== "Free" && this.odds(0.3)
            ? "Free"
            : this.money(isFree ? 0 : this.value("price", name), wording);
        const priced =
          (isPeriodApart ? price(amount) + line(period) : price(`${amount}<small>${period}</small>`)) +
          (hasYear && !isFree
            ? isYearHidden
              ? `<p hidden>${this.money(this.value("price", name), hiddenYear)}</p>`
              : line(this.money(this.value("price", name), year))
            : "");
        const side = this.maybe(hasSide ? 1 : 0, () =>
          line(this.money(this.value("price", "Breakfast"), "Breakfast: #")),
        );
        const items = [
          ...this.some(WORDING.bullets, 1, 5),
          this.maybe(0.25, () => this.other(WORDING.allowances)),
        ].filter(Boolean);
        const bullets = hasBullets ? `<ul>${items.map((item) => `<li>${item}</li>`).join("")}</ul>` : "";
        const named =
          this.maybe(card === String ? 0 : 0.2, () => `<div>${this.pick(WORDING.badges.slice(0, 6))}</div>`) +
          title(name) +
          (hasMotto ? motto(this.pick(WORDING.descriptions)) : "");
        const head = hasHeader ? `<div>${named}</div>` : named;
        const parts =
          order === "usual"
            ? [head, priced, bullets]
            : order === "price last"
              ? [head, bullets, priced]
              : [priced, head, bullets];
        return card(parts.join("") + side + (hasButton ? `<div><a class=btn href=/join>${button}</a></div>` : ""));
      })
      .join("");
  }

  /** Entries of one or two lines each. */
  entries(names: string[], period: string, style: number): string {
    const hasSale = style < SIZES_STYLE && this.format !== "#" && this.odds(0.25);
    const entries = names.map((name) => {
      const value = this.value("price", name, 3 + this.random() * 40);
      const former = () => `<s>${this.money(this.value("former", undefined, 1.3 * value + 2))}</s> `;
      const price = this.maybe(hasSale ? 0.6 : 0, former) + this.money(value) + period;
      const about = this.pick(WORDING.descriptions);
      return [
        `<li>${name} ${price}</li>`,
        `<p>${name} ${price}</p>`,
        `<p>${name} ...... ${price}</p>`,
        `<li><span>${name}</span><span class=price>${price}</span></li>`,
        `<li><b>${name}</b>: ${price}</li>`,
        `${name} – ${price}<br>`,
        `<dt>${name}</dt><dd>${about}</dd><dd>${price}</dd>`,
        `<dt>${name}</dt><dd>${price}</dd>`,
        `<div><h4>${name}</h4><p>${about}</p><div class=menu-price>${price}</div></div>`,
        `<div><div><div>${name}</div><div>${price}</div></div><p>${about}</p></div>`,
        `<p><strong>${name}</strong> ${price}<br>${about}</p>`,
        `<p><b>${name}</b><br>${about}<br>${price}</p>`,
        `<li><b>${name}</b> <i>${about}</i> <span>${price}</span></li>`,
        `<h3>${name} ${price}</h3><p>${about}</p>`,
        `<p>${name}</p><p>${price}</p>`,
        `<p>${name}</p><p>${this.pick(WORDING.sides)} ${price}</p>`,
        `<div><h4>${name}</h4><p>${this.pick(WORDING.sides)} ${price}</p></div>`,
        `<p>${name} – ${about}, as you like it ${price}</p>`,
        `<p>${price} ${name}</p>`,
        `<p>${name} ${this.pick(["costs", "is", "starts at"])} ${price}.</p>`,
        `<li>${name}: ${price} ${this.pick(["for up to ten people", "(booking advised)", "with support included"])}</li>`,
        `<li>${name} ${price} <a href=/join>${WORDING.buttons[names.length]}</a></li>`,
        `<p>${name} ${price}${[50, 60]
          .slice(0, style === SIZES_STYLE ? this.pick([0, 1, 2]) : 0)
          .map((near) => ` / ${this.money(this.value("price", undefined, near))}`)
          .join("")}</p>`,
        `${name} is ${price}. `,
        `${name} ${this.pick(["costs", "is"])} ${price}. `,
      ][style];
    });
    return this.odds(0.6) ? `<div>${entries.join("")}</div>` : entries.join("");
  }

  plans(): [string, string] {
    const [title, names] = [
      this.pick(["Pricing", "Plans", "Pick what suits you", "Membership", "Acme"]),
      this.some(NAMES.plans, 1, 5),
    ];
    const body = this.odds(0.65)
      ? this.cards(names, WORDING.periods)
      : this.entries(names, this.pick(WORDING.periods), Math.floor(this.random() * ENTRY_STYLES));
    const questions = this.maybe(
      0.3,
      () =>
        `<section><h3>Can I change later?</h3><p>${this.other([...WORDING.notices, ...WORDING.allowances])}</p></section>`,
    );
    return [
      title,
      this.maybe(0.85, () => `<h1>${title}</h1>`) + (this.odds(0.5) ? `<div>${body}</div>` : body) + questions,
    ];
  }

  menu(): [string, string] {
    const style = Math.floor(this.random() * ENTRY_STYLES);
    const isUnsigned = style < 15 && this.odds(0.3);
    const title = this.pick(isUnsigned ? ["Menu", "Price list"] : ["Menu", "Prices", "The Anchor", "What we do"]);
    if (isUnsigned) [this.format, this.hasCents] = ["#", this.hasCents || ![2, 3, 8].includes(style)];
    const names = this.some(this.pick([NAMES.dishes, NAMES.dishes, NAMES.goods, NAMES.plans]), isUnsigned ? 3 : 1, 12);
    const period = this.maybe(isUnsigned ? 0 : 0.3, () => this.pick(WORDING.periods));
    const sections = this.some(WORDING.sections, 1, Math.ceil(names.length / 4)).map(
      (section, at, { length }) =>
        this.maybe(length > 1 ? 1 : 0.4, () => `<h2>${section}</h2>`) +
        this.entries(
          names.filter((_, index) => index % length === at),
          period,
          style,
        ),
    );
    return [title, this.maybe(isUnsigned ? 1 : 0.8, () => `<h1>${title}</h1>`) + sections.join("")];
  }

  table(): [string, string] {
    const [rows, columns] = [
      this.some(this.pick(Object.values(NAMES)), 2, 6),
      this.pick([["Price"], ["Price"], ["Summer", "Winter"], ["Small", "Medium", "Large"], [""]]),
    ];
    if (columns[0] === "Price" && this.odds(0.3)) this.format = "#";
    const cell = (name: string) => `<td>${this.money(this.value("price", name))}</td>`;
    const [hasText, hasSaving, hasButton] = [0.3, 0.2, 0.2].map(this.odds);
    const head = `<tr><th>Item</th>${hasText ? "<th>Details</th>" : ""}${columns.map((column) => `<th>${column}</th>`).join("")}${hasSaving ? `<th>${this.pick(["You save", "Deposit", "Delivery"])}</th>` : ""}</tr>`;
    const byRow = () =>
      (columns[0] || hasSaving ? head : "") +
      rows
        .map(
          (row) =>
            `<tr><td>${row}</td>${hasText ? `<td>${this.pick(WORDING.bullets)}</td>` : ""}${columns.map((column) => cell(columns.length > 1 ? `${row}, ${column}` : row)).join("")}${hasSaving ? `<td>${this.other(["#"])}</td>` : ""}${hasButton ? "<td><a href=/join>Book now</a></td>" : ""}</tr>`,
        )
        .join("");
    const across = (label: string, write: (row: string) => string) =>
      `<tr><th>${label}</th>${rows.map(write).join("")}</tr>`;
    const byColumn = () =>
      across("", (row) => `<th>${row}</th>`) +
      across(this.pick(["Price", "Monthly price"]), cell) +
      across(this.pick(["Setup fee", "Extra user"]), () => `<td>${this.other(["#"])}</td>`) +
      across("Users", () => `<td>${this.pick([400, 500, 900])}</td>`);
    const title = this.pick(this.format === "#" ? ["Prices"] : ["Prices", "Rates", "Compare"]);
    return [
      title,
      `${this.maybe(0.8, () => `<h1>${title}</h1>`)}<table>${this.odds(0.7) ? byRow() : byColumn()}</table>`,
    ];
  }

  rooms(): [string, string] {
    const title = this.pick(["Hotel Miramar", "Rooms", "The Old Mill"]);
    const lowest = this.maybe(
      title === "Rooms" ? 0 : 0.4,
      () => `<p>${this.money(this.value("price", title), "From #")}</p>`,
    );
    return [
      title,
      `<h1>${title}</h1>${lowest}${this.cards(this.some(NAMES.rooms, 2, 5), [" per night", "/night", ""])}`,
    ];
  }

  prose(): [string, string] {
    const kind = this.pick(["about", "about", "essay", "essay", "article", "contents", "hours", "figures", "code"]);
    const title =
      kind === "contents" || kind === "hours" ? "Menu" : this.pick(["About us", "Delivery", "What we learnt", "Terms"]);
    const line = this.box("p li div");
    const lines = (write: (text: string, at: number) => string) =>
      this.some(WORDING.sections, 2, 5).map(write).join("");
    if (kind === "article") this.path = "/blog/a-post";
    const writers: Record<string, () => string> = {
      article: () => this.entries(this.some(NAMES.goods, 1, 5), "", Math.floor(this.random() * ENTRY_STYLES)),
      essay: () => lines(() => this.paragraph()),
      contents: () => lines((text, at) => line(`${text} ..... ${2 + 3 * at}`)),
      hours: () =>
        lines((_, at) => line(`${["Monday", "Tuesday", "Friday", "Saturday", "Sunday"][at]} 8.30 - 1${at + 4}.00`)),
      figures: () =>
        lines(
          () =>
            `<div><h3>${this.other(["#", "#+", "#m"])}</h3><p>${this.pick(["saved on average", "raised so far", "in revenue", "total savings"])}</p></div>`,
        ),
      code: () =>
        `<h2>Usage</h2><pre>${this.other(["print #", "#"])}</pre><p>Argument <code>${this.other(["#"])}</code></p>`,
    };
    const body = writers[kind]?.();
    for (const label of this.truth.values()) label.role = "other";
    return [
      title,
      `<h1>${title}</h1>${body ?? lines((text) => this.maybe(0.4, () => `<h2>${text}</h2>`) + line(this.other(WORDING.notices)))}`,
    ];
  }

  /** The header and the footer, with their own amounts. */
  frame(body: string): string {
    if (this.format === "#") return body;
    const notice = (chance: number) => this.maybe(chance, () => this.box("p div")(this.other(WORDING.notices)));
    const cart = this.maybe(
      this.truth.has(0) ? 0 : 0.25,
      () => `<div><a href=/cart>${this.pick(["Basket", "My bag", "Checkout"])}</a><span>${this.money(0)}</span></div>`,
    );
    const header = this.maybe(0.6, () =>
      this.box("header div")(
        `${notice(0.5)}<nav><a href=/>Home</a> <a href=/about>About</a> <button>More</button></nav>${cart}`,
      ),
    );
    return (
      header +
      (this.odds(0.5) ? `<main>${body}</main>` : body) +
      notice(0.15) +
      this.maybe(0.25, () => `<section>${this.paragraph()}${this.paragraph()}</section>`) +
      this.maybe(0.5, () => `<footer>${notice(0.3)}<p>All rights reserved</p></footer>`)
    );
  }
}

export function madeUpPage(seed: number): MadeUpPage {
  const kind = KINDS[seed % KINDS.length];
  const writer = new Writer(seed * 7919);
  const [title, body] = writer[kind]();
  const html = `<html><head>${writer.maybe(0.8, () => `<title>${title} | Example</title>`)}${writer.head}</head><body>${writer.frame(body)}</body></html>`;
  return { kind, url: `https://shop.test${writer.path}`, html, truth: writer.truth, own: writer.own };
}

/** The page in a language of which no word is known: its text with each letter moved along the alphabet. */
export const inUnknownLanguage = (html: string): string =>
  html.replace(/(?<=>)[^<{]+(?=<)/g, (text) =>
    text.replace(/[a-y](?!ł)/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 1)),
  );
