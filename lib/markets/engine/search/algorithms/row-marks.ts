/** A set of rows that is emptied in constant time, on average, by changing what counts as a mark. */
export class RowMarks {
  private readonly marks: Uint8Array;
  private current = 1;

  constructor(rowCount: number) {
    this.marks = new Uint8Array(rowCount);
  }

  clear(): void {
    if (++this.current < 256) return;
    this.marks.fill(0);
    this.current = 1;
  }

  add(row: number): void {
    this.marks[row] = this.current;
  }

  has(row: number): boolean {
    return this.marks[row] === this.current;
  }
}
