/** A kind of record: where it lives in the table, and the format that this release writes. */
export interface RecordKey<Value> {
  partition: string;
  id: string;
  format: number;
  /** Fills in what an earlier release did not store. It is applied to every value that is read. */
  upgrade?(stored: Value): Value;
  /** Only carries the type of the value. */
  readonly value?: Value;
}

export type Partition<Value> = Omit<RecordKey<Value>, "id">;

export const UNCHANGED = Symbol("unchanged");
export const REMOVE = Symbol("remove");

export type Edit<Value> = Value | typeof UNCHANGED | typeof REMOVE;

export interface ListOptions {
  /** Starts past this id. */
  after?: string;
  limit?: number;
  descending?: boolean;
}

/** Small JSON documents, read consistently and changed by conditional writes alone. */
export interface Records {
  get<Value>(key: RecordKey<Value>): Promise<Value | undefined>;
  /**
   * Applies `edit` to the stored value and writes the result, unless somebody wrote in between: then it starts
   * again, so `edit` may run more than once. Gives the value that stands afterwards.
   */
  change<Value>(
    key: RecordKey<Value>,
    edit: (current: Value | undefined) => Edit<Value> | Promise<Edit<Value>>,
  ): Promise<Value | undefined>;
  /** In order of id. */
  list<Value>(partition: Partition<Value>, options?: ListOptions): Promise<Value[]>;
  /** Removes a whole partition. */
  clear(partition: string): Promise<void>;
}
