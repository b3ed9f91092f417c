export interface Alert {
  /** The same at every attempt, so that a receiver can recognise a repeat. Printable ASCII. */
  id: string;
  watch: string;
  title: string;
  /** One piece of news to a line, the most important first. It may quote rivals. */
  summary: string[];
  /** Where the whole report can be read. */
  link: string;
  /** Sent whole to a webhook, and to no other target. */
  payload: unknown;
}
