import { openSnapshot, packSnapshot, type Section, type Sections, type SnapshotFormat } from "../../core/snapshot.ts";

const SECTION = "$section";

/** Copies the plain objects and arrays in a value, with `swap` applied to each. Long lists hold only text or numbers. */
function mapObjects(value: unknown, swap: (object: object) => unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    return value.some((entry) => typeof entry === "object") ? value.map((entry) => mapObjects(entry, swap)) : value;
  }
  return swap(value) ?? Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, mapObjects(entry, swap)]));
}

/** The typed arrays anywhere in `withArrays` become the snapshot's sections. `plain` is not searched for any. */
export function packColumnar(format: SnapshotFormat, plain: object, withArrays: object): Uint8Array {
  const arrays: Section[] = [];
  const columnar = mapObjects(withArrays, (object) =>
    ArrayBuffer.isView(object) ? { [SECTION]: arrays.push(object as Section) - 1 } : undefined,
  );
  return packSnapshot(format, { plain, columnar }, Object.fromEntries(arrays.entries()));
}

export function openColumnar<Value>(format: SnapshotFormat, bytes: Uint8Array): Value {
  const { header, sections } = openSnapshot<{ plain: object; columnar: object }, Sections>(format, bytes);
  const columnar = mapObjects(header.columnar, (object) =>
    SECTION in object ? sections[object[SECTION] as number] : undefined,
  );
  return { ...header.plain, ...(columnar as object) } as Value;
}
