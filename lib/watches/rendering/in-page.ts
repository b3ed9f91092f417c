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
export function progress(): { isLoaded: boolean; size: number; characters: number } {
  // biome-ignore lint/performance/useDomNodeTextContent: only the text that is shown counts.
  const characters = document.body?.innerText.length ?? 0;
  return { isLoaded: document.readyState === "complete", size: document.querySelectorAll("*").length, characters };
}

/** Says whether there was anything to scroll. */
export async function scrollThrough(screens: number): Promise<boolean> {
  const bottom = Math.min(document.documentElement.scrollHeight, screens * innerHeight);
  for (let top = innerHeight; top < bottom; top += innerHeight) {
    scrollTo({ top, behavior: "instant" });
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  }
  scrollTo({ top: 0, behavior: "instant" });
  return bottom > innerHeight;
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

  const write = (element: Element): string => {
    const name = element.localName;
    if (LEFT_OUT.test(name)) return "";
    const style = NOT_LAID_OUT.test(name) ? undefined : getComputedStyle(element);
    const shown = [
      style && isHidden(element, style) && "display:none",
      style?.textDecorationLine.includes("line-through") && "text-decoration:line-through",
    ].filter(Boolean);
    const attributes = [...element.attributes]
      .filter(({ name, value }) => name !== "style" && value.length < 10_000)
      .map(({ name, value }) => ` ${name}="${escaped(value)}"`);
    const opening = `<${name}${attributes.join("")}${shown.length > 0 ? ` style="${shown.join(";")}"` : ""}>`;
    if (EMPTY.test(name)) return opening;
    if (name === "script") return `${opening}${/ld\+json/i.test(opening) ? element.textContent : ""}</script>`;
    let inside = "";
    for (const child of childrenOf(element)) {
      if (child instanceof Element) inside += write(child);
      else if (child instanceof Text) inside += style && hidesText(style) ? " " : escaped(child.data);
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
