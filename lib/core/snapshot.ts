import { crc32 } from "node:zlib";
import { CorruptDataError, FormatTooNewError } from "./errors.ts";

/*
 * The one container for all that Compset stores as a file:
 *
 *   "CSET" | CRC-32 of the rest | format | length of the JSON | JSON | typed arrays, each on a 16-byte boundary
 *
 * Opening one parses the JSON and makes views on the arrays. Nothing is copied.
 */

const MAGIC = 0x54455343;
const PREAMBLE_BYTES = 16;
const ARRAY_TYPES = { Uint8Array, Uint16Array, Int16Array, Uint32Array, Int32Array, Float32Array, Float64Array };

type ArrayTypeName = keyof typeof ARRAY_TYPES;
export type Section = Uint8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array | Float64Array;
export type Sections = Record<string, Section>;

export interface SnapshotFormat {
  /** What the file is, in the words of an error message: "market index". */
  kind: string;
  version: number;
}

export interface Snapshot<Header, Arrays> {
  version: number;
  header: Header;
  sections: Arrays;
}

interface Directory<Header> {
  kind: string;
  header: Header;
  sections: [name: string, type: ArrayTypeName, length: number][];
}

const aligned = (offset: number): number => Math.ceil(offset / 16) * 16;

function typeName(section: Section): ArrayTypeName {
  return section[Symbol.toStringTag];
}

export function packSnapshot(format: SnapshotFormat, header: unknown, sections: Sections = {}): Uint8Array {
  const entries = Object.entries(sections);
  const directory: Directory<unknown> = {
    kind: format.kind,
    header,
    sections: entries.map(([name, section]) => [name, typeName(section), section.length]),
  };
  const json = new TextEncoder().encode(JSON.stringify(directory));
  let offset = PREAMBLE_BYTES + json.length;
  const bytes = new Uint8Array(entries.reduce((end, [, section]) => aligned(end) + section.byteLength, offset));
  bytes.set(json, PREAMBLE_BYTES);
  for (const [, section] of entries) {
    bytes.set(new Uint8Array(section.buffer, section.byteOffset, section.byteLength), aligned(offset));
    offset = aligned(offset) + section.byteLength;
  }
  const preamble = new DataView(bytes.buffer);
  preamble.setUint32(0, MAGIC, true);
  preamble.setUint32(8, format.version, true);
  preamble.setUint32(12, json.length, true);
  preamble.setUint32(4, crc32(bytes.subarray(8)), true);
  return bytes;
}

export function openSnapshot<Header, Arrays = Sections>(
  format: SnapshotFormat,
  stored: Uint8Array,
): Snapshot<Header, Arrays> {
  const bytes = stored.byteOffset % 8 === 0 ? stored : new Uint8Array(stored);
  const preamble = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < PREAMBLE_BYTES || preamble.getUint32(0, true) !== MAGIC) {
    throw new CorruptDataError(`The stored ${format.kind} is not a Compset file.`);
  }
  if (preamble.getUint32(4, true) !== crc32(bytes.subarray(8))) {
    throw new CorruptDataError(`The stored ${format.kind} is damaged: its checksum does not match.`);
  }
  const version = preamble.getUint32(8, true);
  if (version > format.version) throw new FormatTooNewError(format.kind, version, format.version);

  let offset = PREAMBLE_BYTES + preamble.getUint32(12, true);
  const directory: Directory<Header> = JSON.parse(new TextDecoder().decode(bytes.subarray(PREAMBLE_BYTES, offset)));
  if (directory.kind !== format.kind) {
    throw new CorruptDataError(`A stored ${directory.kind} stands where a ${format.kind} should be.`);
  }
  const sections: Sections = {};
  for (const [name, type, length] of directory.sections) {
    sections[name] = new ARRAY_TYPES[type](bytes.buffer as ArrayBuffer, bytes.byteOffset + aligned(offset), length);
    offset = aligned(offset) + sections[name].byteLength;
  }
  return { version, header: directory.header, sections: sections as Arrays };
}

/** The checksum that a packed snapshot carries, as hexadecimal. */
export function snapshotChecksum(bytes: Uint8Array): string {
  return new DataView(bytes.buffer, bytes.byteOffset).getUint32(4, true).toString(16).padStart(8, "0");
}
