/* These functions are sent to the browser as text, so each must stand alone: no imports, and no outer names. */

/** Runs before the page's own scripts. It lets us fire the page's short timers at once, in the place of waiting. */
export function keepTimers(): void {
  const waiting = new Map<unknown, () => void>();
  const [set, clear] = [window.setTimeout.bind(window), window.clearTimeout.bind(window)];
  const setTimeout = (act: TimerHandler, delay = 0, ...values: unknown[]) => {
    if (typeof act !== "function" || delay > 5_000) return set(act, delay, ...values);
    const run = () => waiting.delete(id) && act(...values);
    const id = set(run, delay);
    waiting.set(id, run);
    return id;
  };
  const clearTimeout = (id?: number) => {
    waiting.delete(id);
    clear(id);
  };
  Object.assign(window, { setTimeout, clearTimeout, clearInterval: clearTimeout });
  window.addEventListener("compset-hurry", (event) => {
    if (waiting.size > 0) event.preventDefault();
    for (const run of waiting.values()) set(run);
  });
}

/** Says whether there were any timers to fire. */
export const hurryTimers = (): boolean => !window.dispatchEvent(new Event("compset-hurry", { cancelable: true }));

/** Enough to tell whether the page is still being built. */
export function progress(): { isLoaded: boolean; size: number; characters: number; url: string } {
  // biome-ignore lint/performance/useDomNodeTextContent: only the text that is shown counts.
  const characters = document.body?.innerText.length ?? 0;
  return {
    isLoaded: document.readyState === "complete",
    size: document.querySelectorAll("*").length,
    characters,
    url: location.href,
  };
}

/** Scrolls on to the present end of the page and of each box in it, and gives the screens that this took. */
export async function scrollDown(screens: number): Promise<number> {
  const drawn = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const canScroll = (box: Element) => box.scrollTop + box.clientHeight < box.scrollHeight - 1;
  const boxes = [...document.querySelectorAll("body, body *")].filter(
    (box) => canScroll(box) && /auto|scroll/.test(getComputedStyle(box).overflowY),
  );
  let moved = 0;
  for (const box of [document.scrollingElement ?? document.documentElement, ...boxes.slice(0, 5)]) {
    for (let top = -1; moved < screens && canScroll(box) && box.scrollTop > top; moved++) {
      top = box.scrollTop;
      box.scrollBy({ top: box.clientHeight, behavior: "instant" });
      await drawn();
    }
  }
  // A page that is shorter than the window waits for this too.
  if (moved === 0) document.dispatchEvent(new Event("scroll", { bubbles: true }));
  return moved;
}

/** `more` is a tab or a "Load more" button. */
export type Click = "more" | "other" | undefined;

/**
 * Clicks the next tab, switch or button that may reveal something, if there is one. `repeats` clicks the
 * last one again, as "Load more" needs. Nothing is clicked that would submit, buy or consent.
 */
export function clickNext(repeats: boolean): Click {
  const ACTS =
    /\b(?:add|buy|order|book|pay now|check ?out|cart|basket|subscribe|sign|log ?(?:in|out)|send|submit|delete|remove|vote|like|accept|agree|reject)\b|warenkorb|kaufen|panier|acheter|carrito|comprar/i;
  const CONTROLS = `button, [role=tab], [role=switch], [role=button], [aria-expanded=false], [onclick], a[href="#"], input[type=checkbox], input[type=radio]`;
  // This world's globals are out of the page's reach, and last between calls.
  const memory = Object.assign(window, { clicked: (window as { clicked?: string[] }).clicked ?? [] });
  const seen = new Map<string, number>();
  for (const control of document.querySelectorAll<HTMLButtonElement>(CONTROLS)) {
    const words = (control.labels?.[0] ?? control).textContent?.trim().slice(0, 80) ?? "";
    const isSwitch = control.matches("input, [role=switch], [role=tab]");
    if (control.closest("form, nav, footer, dialog, [role=dialog]") || control.disabled) continue;
    if (ACTS.test(`${words} ${control.ariaLabel}`) || (!isSwitch && (!words || !control.checkVisibility()))) continue;
    // Scripts redraw their controls, so one is known by its words and its place among those that share them.
    seen.set(words, (seen.get(words) ?? 0) + 1);
    const key = `${seen.get(words)} ${words}`;
    if (repeats ? key !== memory.clicked.at(-1) : memory.clicked.includes(key)) continue;
    memory.clicked.push(key);
    control.click();
    return control.role === "tab" || /\b(?:more|mehr|plus|más|all)\b/i.test(words) ? "more" : "other";
  }
}

/**
 * The page as HTML, with shadow trees in their places, and with what its style sheets hide or strike out said in
 * `style` attributes, where the reader of plain pages looks for it.
 */
export function shownHtml(maxLength: number): string | undefined {
  const EMPTY = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  const NOT_LAID_OUT = /^(?:html|head|body|title|meta|link|base|script|option|optgroup|area)$/;
  const LEFT_OUT = /^(?:style|noscript|template|svg)$/;
  const escaped = (text: string) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

  const isHidden = (element: Element, style: CSSStyleDeclaration): boolean => {
    if (style.display === "none") return true;
    if (
      style.visibility !== "visible" &&
      [...element.children].every((child) => getComputedStyle(child).visibility !== "visible")
    )
      return true;
    // What is to fade in starts out transparent.
    const fades = style.animationName !== "none" || /[1-9]/.test(style.transitionDuration);
    if (style.opacity === "0" && !fades && !(element as HTMLElement).style?.opacity) return true;
    if (style.position === "static" && style.overflow === "visible") return false;
    const { width, height, right, bottom } = element.getBoundingClientRect();
    const isClipped = style.overflow !== "visible" && width <= 1 && height <= 1 && style.display !== "contents";
    return isClipped || (style.position === "absolute" && (right + scrollX < -999 || bottom + scrollY < -999));
  };
  const hidesText = ({ visibility, fontSize, textIndent }: CSSStyleDeclaration): boolean =>
    visibility !== "visible" || fontSize === "0px" || Number.parseFloat(textIndent) < -999;

  const childrenOf = (element: Element): Iterable<Node> => {
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return assigned.length > 0 ? assigned : (element.shadowRoot ?? element).childNodes;
  };

  const write = (element: Element, isClosed = false): string => {
    const name = element.localName;
    if (LEFT_OUT.test(name)) return "";
    const style = NOT_LAID_OUT.test(name) ? undefined : getComputedStyle(element);
    const shown = [
      style && (!isClosed || style.display === "none") && isHidden(element, style) && "display:none",
      style?.textDecorationLine.includes("line-through") && "text-decoration:line-through",
    ].filter(Boolean);
    const attributes = [...element.attributes]
      .filter(({ name, value }) => name !== "style" && !value.startsWith("data:") && value.length < 500_000)
      .map(({ name, value }) => ` ${name}="${escaped(value)}"`);
    const opening = `<${name}${attributes.join("")}${shown.length > 0 ? ` style="${shown.join(";")}"` : ""}>`;
    if (EMPTY.test(name)) return opening;
    if (name === "script")
      return `${opening}${/ld\+json/i.test(opening) || /varia(?:nts|tions)|spConfig/.test(element.textContent ?? "") ? element.textContent : ""}</script>`;
    let inside = "";
    for (const child of childrenOf(element)) {
      if (child instanceof Element) inside += write(child, isClosed || shown.includes("display:none"));
      else if (child instanceof Text)
        inside += style && !shown.includes("display:none") && !isClosed && hidesText(style) ? " " : escaped(child.data);
    }
    return `${opening}${inside}</${name}>`;
  };

  const html = write(document.documentElement);
  return html.length <= maxLength ? html : undefined;
}

/** The URLs of the images above `height`, the largest first. */
export function imagesAbove(height: number): string[] {
  const found = [...document.querySelectorAll("body, body *")].slice(0, 5_000).flatMap((element) => {
    const box = element.getBoundingClientRect();
    if (box.top > height || box.width === 0) return [];
    const background = /url\("(http[^"]+)/.exec(getComputedStyle(element).backgroundImage)?.[1];
    const url = element instanceof HTMLImageElement ? element.currentSrc : background;
    if (url) element.setAttribute("data-compset-image", url);
    return url?.startsWith("http") ? { url, area: box.width * box.height } : [];
  });
  return [...new Set(found.sort((a, b) => b.area - a.area).map(({ url }) => url))];
}

export async function showImage([url, data]: [string, string]): Promise<void> {
  for (const element of document.querySelectorAll<HTMLElement>("[data-compset-image]")) {
    if (element.dataset.compsetImage !== url) continue;
    if (element instanceof HTMLImageElement) {
      for (const source of element.closest("picture")?.querySelectorAll("source") ?? []) source.remove();
      Object.assign(element, { loading: "eager", srcset: "", src: data });
      await element.decode().catch(() => {});
    } else element.style.backgroundImage = `url("${data}")`;
  }
}
