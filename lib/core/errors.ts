/** Where in a user's file a fault lies. Rows count from 1, as a spreadsheet shows them. */
export interface Place {
  file?: string;
  row?: number;
  column?: string;
}

/** A fault that trying again cannot cure, with a message that is safe to show to the caller. */
export abstract class CompsetError extends Error {
  abstract readonly status: number;
  abstract readonly code: string;
  /** Extra members of the problem document. */
  readonly details: Record<string, unknown>;

  constructor(message: string, options: { cause?: unknown; details?: Record<string, unknown> } = {}) {
    super(message, { cause: options.cause });
    this.details = options.details ?? {};
  }
}

export class InputError extends CompsetError {
  override readonly name: string = "InputError";
  readonly status: number = 400;
  readonly code: string = "bad-input";
  readonly place: Place;
  /** The message without its place. */
  readonly reason: string;

  constructor(reason: string, place: Place = {}, options: { cause?: unknown } = {}) {
    const where = [place.file, place.row && `row ${place.row}`, place.column && `column "${place.column}"`]
      .filter(Boolean)
      .join(", ");
    super(where ? `${where}: ${reason}` : reason, { ...options, details: { ...place } });
    this.place = place;
    this.reason = reason;
  }
}

export class LimitError extends InputError {
  override readonly name = "LimitError";
  override readonly status = 413;
  override readonly code = "over-limit";
}

export class NotFoundError extends CompsetError {
  override readonly name = "NotFoundError";
  readonly status = 404;
  readonly code = "not-found";
}

export class ConflictError extends CompsetError {
  override readonly name = "ConflictError";
  readonly status = 409;
  readonly code = "conflict";
}

export class CorruptDataError extends CompsetError {
  override readonly name = "CorruptDataError";
  readonly status = 500;
  readonly code = "corrupt-data";
}

export class FormatTooNewError extends CompsetError {
  override readonly name = "FormatTooNewError";
  readonly status = 500;
  readonly code = "format-too-new";

  constructor(kind: string, found: number, expected: number) {
    super(`The stored ${kind} has format ${found}, and this release reads up to ${expected}. Upgrade Compset.`);
  }
}
