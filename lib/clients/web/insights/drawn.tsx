import { createElement, type MouseEvent, type ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import type { Markup } from "../../../markets/insights/markup.ts";
import { INSIGHTS_STYLE } from "../../../markets/insights/style.ts";

// The content security policy forbids a style element, but not a sheet made by a script.
const sheet = new CSSStyleSheet();
sheet.replaceSync(INSIGHTS_STYLE);
document.adoptedStyleSheets.push(sheet);

function follow(click: MouseEvent, href: string): void {
  if (click.ctrlKey || click.metaKey || click.shiftKey) return;
  click.preventDefault();
  navigate(href);
}

function toReact(markup: Markup): ReactNode[] {
  if (!markup) return [];
  if (typeof markup === "string") return [markup];
  if (Array.isArray(markup)) return markup.flatMap(toReact);
  const { class: className, tabindex: tabIndex, ...attributes } = markup.attributes;
  const onClick = attributes.href ? (click: MouseEvent) => follow(click, String(attributes.href)) : undefined;
  return [createElement(markup.name, { ...attributes, className, tabIndex, onClick }, ...toReact(markup.children))];
}

/** Shows what is drawn once, for the app and for the brief's file. */
export const Drawn = ({ markup }: { markup: Markup }): ReactNode => toReact(markup)[0];
