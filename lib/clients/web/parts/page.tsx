import { type ReactNode, useEffect, useId } from "react";
import { Link } from "wouter";
import { withoutKeys } from "../../../core/wording.ts";

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Compset`;
  }, [title]);
}

interface HeadingProps {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
}

export function Heading({ title, lead, actions }: HeadingProps) {
  useTitle(title);
  return (
    <div className="heading">
      <div>
        <h1>{title}</h1>
        {lead && <p className="lead">{lead}</p>}
      </div>
      {actions && <div className="actions">{actions}</div>}
    </div>
  );
}

export function Card({ title, lead, actions, children }: HeadingProps & { children?: ReactNode }) {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <div className="card-head">
        <div>
          <h2 id={id}>{title}</h2>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {actions && <div className="actions">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

interface SectionBarProps {
  parent: { href: string; text: string };
  name: string;
  tabs: { href: string; text: string; isCurrent: boolean }[];
}

const keepInView = (tab: HTMLElement | null): void => tab?.scrollIntoView({ block: "nearest", inline: "center" });

/** Says which market or watch is open, and lists its views. */
export function SectionBar({ parent, name, tabs }: SectionBarProps) {
  return (
    <div className="section-bar">
      <p className="crumbs">
        <Link href={parent.href}>{parent.text}</Link>
        <span aria-hidden="true">/</span>
        <strong>{name}</strong>
      </p>
      <nav className="tabs" aria-label="Views">
        {tabs.map(({ href, text, isCurrent }) => (
          <Link key={text} href={href} aria-current={isCurrent && "page"} ref={isCurrent ? keepInView : undefined}>
            {text}
          </Link>
        ))}
      </nav>
    </div>
  );
}

export type Tone = "good" | "warn" | "bad" | "plain";

export function Badge({ tone = "plain", title, children }: { tone?: Tone; title?: string; children: ReactNode }) {
  return (
    <span className={`badge ${tone}`} title={title}>
      {children}
    </span>
  );
}

export function Notes({ notes, tone = "plain" }: { notes: readonly (string | false | undefined)[]; tone?: Tone }) {
  const shown = [...new Set(notes.filter((note) => typeof note === "string"))];
  if (shown.length === 0) return null;
  return (
    <div className={`notice ${tone}`}>
      {shown.map((note) => (
        <p key={note}>
          <Prose text={withoutKeys(note)} />
        </p>
      ))}
    </div>
  );
}

/** A table that scrolls inside its card on a narrow screen. */
export function Table({ name, head, children }: { name: string; head: ReactNode[]; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard can scroll only what takes the focus
    <figure className="table" aria-label={name} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {numbered(head).map(([key, cell]) => (
              <th key={key} scope="col">
                {cell}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </figure>
  );
}

/** Keys for entries that have no identity but their place. */
export const numbered = <Entry,>(entries: readonly Entry[]): [number, Entry][] => [...entries.entries()];

/** The service marks names and values with backticks. */
export function Prose({ text = "" }: { text?: string }) {
  return numbered(text.split(/`([^`]+)`/)).map(([at, part]) => (at % 2 === 1 ? <code key={at}>{part}</code> : part));
}
