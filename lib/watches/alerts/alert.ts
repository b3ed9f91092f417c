export interface Alert {
  /** The same at every attempt, so that a receiver can recognise a repeat. Printable ASCII. */
  id: string;
  type: "news" | "digest" | "brief";
  watch: string;
  title: string;
  /** One piece of news to a line, the most important first. It may quote rivals. */
  summary: string[];
  /** Where the whole report can be read. */
  link: string;
  /** For webhooks alone. */
  payload: object;
  /** A page that stands alone, for webhooks and for e-mail through SMTP. */
  document?: { name: string; html: string };
}
