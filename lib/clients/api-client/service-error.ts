import type { Problem } from "../../api/schemas.ts";
import type { Failure } from "../../platform/failure.ts";

/** A refusal by the service, or work that failed there. Its status is 0 if no answer came. */
export class ServiceError extends Error {
  override readonly name = "ServiceError";
  readonly problem: Partial<Problem & Failure>;

  constructor(problem: Partial<Problem & Failure> & { detail: string }) {
    super(problem.detail);
    this.problem = problem;
  }

  static of(failure: Failure): ServiceError {
    return new ServiceError({ ...failure, detail: failure.message });
  }
}

export const statusOf = (error: unknown): number | undefined =>
  error instanceof ServiceError ? error.problem.status : undefined;

/** For `catch`: nothing, if there is no such thing. */
export function unlessMissing(error: unknown): undefined {
  if (statusOf(error) !== 404) throw error;
}
