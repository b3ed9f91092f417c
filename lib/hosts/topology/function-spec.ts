/** Folders of a bucket, each ending in a slash. */
export interface BucketAccess {
  read?: string[];
  list?: string[];
  write?: string[];
  remove?: string[];
  arriving?: string[];
}

/** Partitions of the table. A final `*` stands for any ending. */
export interface TableAccess {
  get?: string[];
  list?: string[];
  put?: string[];
  remove?: string[];
}

export interface Access {
  records?: TableAccess;
  data?: BucketAccess;
  uploads?: BucketAccess;
  send?: string[];
  /** Whether it may call the render function. */
  render?: true;
  email?: ("invite" | "send" | "forget")[];
}

export interface FunctionSpec {
  description: string;
  /** Routes are declared with their schemas, in lib/api/routes.ts. */
  trigger: { http: true } | { queue: string } | { everyMinutes: number } | { called: true };
  memoryMb: number;
  timeoutSeconds: number;
  /** The most calls at once, for a queue's consumer. SQS allows no fewer than 2. */
  concurrency?: number;
  /** Lambda stops a chain of about 16 calls. Such a function is let off, and holds a limit of its own. */
  requeuesItself?: boolean;
  /** It runs strangers' code in Chromium, and so is told no name or key of the deployment. */
  runsBrowser?: boolean;
  /** It runs the language model, which comes in a layer. */
  runsModel?: boolean;
  access: Access;
}
