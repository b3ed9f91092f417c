/* A page as plain data. It becomes HTML here and React elements in the app, and text in it can only ever be text. */

export interface Tag {
  name: string;
  attributes: Record<string, string | number | undefined>;
  children: Markup[];
}

export type Markup = Tag | string | false | undefined | Markup[];

/** `kind` is a tag's name, with any classes after dots: "p.lead". */
export function tag(kind: string, attributes: Tag["attributes"], ...children: Markup[]): Tag {
  const [name, ...classes] = kind.split(".");
  return { name, attributes: { class: classes.join(" ") || undefined, ...attributes }, children };
}

export const plainTag = (kind: string, ...children: Markup[]): Tag => tag(kind, {}, ...children);

const escaped = (text: string): string => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

export function toHtml(markup: Markup): string {
  if (!markup) return "";
  if (typeof markup === "string") return escaped(markup);
  if (Array.isArray(markup)) return markup.map(toHtml).join("");
  const attributes = Object.entries(markup.attributes).map(([name, value]) =>
    value === undefined ? "" : ` ${name}="${escaped(String(value))}"`,
  );
  return `<${markup.name}${attributes.join("")}>${toHtml(markup.children)}</${markup.name}>`;
}
