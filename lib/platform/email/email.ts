export interface Mail {
  /** The same at every attempt. Printable ASCII. */
  id: string;
  subject: string;
  text: string;
  /** Attached where the carrier can do that. */
  document?: { name: string; html: string };
}

/** Why mail cannot go. The message is safe to show: it holds no password, and nothing that the server wrote. */
export class MailError extends Error {
  override readonly name = "MailError";
  readonly mayPass: boolean;

  constructor(message: string, { mayPass }: { mayPass: boolean }) {
    super(message);
    this.mayPass = mayPass;
  }
}

export interface Email {
  /**
   * Asks the address's owner for consent where that is needed, and with `again` even if a request is still open.
   * Throws a MailError for as long as mail cannot reach it.
   */
  invite(address: string, again?: boolean): Promise<void>;
  send(address: string, mail: Mail): Promise<void>;
  /** Drops what is held for any other address. `inUse` is asked last, so that it knows of every invitation seen. */
  forgetOthers(inUse: () => Promise<string[]>): Promise<void>;
}
