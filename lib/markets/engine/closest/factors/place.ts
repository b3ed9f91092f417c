import { whole } from "../../../../core/wording.ts";
import { placeColumns } from "../../../market-file/closest.ts";
import { type Catalogue, columnNamed } from "../../catalogue.ts";
import { type ItemProfile, numberOf } from "../../profile.ts";
import type { Place } from "../../schemas/items.ts";
import { gapTo } from "../tree.ts";
import type { Factor } from "./factor.ts";

export const EARTH_KM = 6371.0088;
export const RADIANS = Math.PI / 180;

/**
 * How far people go of their own accord. A scale taken from how densely a kind lies did worse in town and country
 * alike, and far beyond this distance only the ratios of distances count, whatever the scale.
 */
export const HALF_AT_KM = 2.5;

/** Exports write 0, 0 where they found no address. */
const isOnEarth = (lat: number, lon: number): boolean =>
  Math.abs(lat) <= 90 && Math.abs(lon) <= 360 && (lat !== 0 || lon !== 0);

function coordinates(catalogue: Catalogue) {
  const names = placeColumns(catalogue.definition);
  const [north, east] = [names?.lat, names?.lon].map((name) => columnNamed(catalogue, name)?.numbers);
  return north?.known && east?.known ? { north, east } : undefined;
}

export const hasPlaces = (catalogue: Catalogue): boolean => coordinates(catalogue) !== undefined;

export function placeOf(catalogue: Catalogue, profile: ItemProfile): Place | undefined {
  const columns = coordinates(catalogue);
  if (!columns) return undefined;
  const [lat, lon] = [numberOf(profile, columns.north), numberOf(profile, columns.east)];
  return isOnEarth(lat, lon) ? { lat, lon } : undefined;
}

/** As a point in space, where neither a pole nor the date line is a special case. */
function writePoint(points: Float32Array, at: number, lat: number, lon: number): void {
  const radius = EARTH_KM * Math.cos(lat * RADIANS);
  points[at] = radius * Math.cos(lon * RADIANS);
  points[at + 1] = radius * Math.sin(lon * RADIANS);
  points[at + 2] = EARTH_KM * Math.sin(lat * RADIANS);
}

const length = (x: number, y: number, z: number): number => Math.sqrt(x * x + y * y + z * z);

function distanceText(chord: number): string {
  const km = 2 * EARTH_KM * Math.asin(Math.min(1, chord / (2 * EARTH_KM)));
  if (km < 0.015) return "at the same spot";
  if (km < 0.995) return `${Math.round(km * 100) * 10} m away`;
  return `${km < 9.95 ? km.toFixed(1) : whole(km)} km away`;
}

export function placeFactor(catalogue: Catalogue): Factor | undefined {
  const columns = coordinates(catalogue);
  if (!columns) return undefined;
  const halfAt = catalogue.definition.closest?.place?.km ?? HALF_AT_KM;
  const values = new Float32Array(catalogue.items.count * 3).fill(Number.NaN);
  for (let row = 0; row < catalogue.items.count; row++) {
    const [lat, lon] = [columns.north.at(row), columns.east.at(row)];
    if (isOnEarth(lat, lon)) writePoint(values, row * 3, lat, lon);
  }
  const axes = { values, width: 3, loss: (spread: number) => Math.log1p(spread / halfAt) };
  return {
    about: `How near they are. The likeness is a half at ${halfAt} km.`,
    unknown: "distance not known",
    axes,
    knows: (row) => !Number.isNaN(values[row * 3]),
    compare(profile) {
      const place = placeOf(catalogue, profile);
      if (!place) return undefined;
      const own = new Float32Array(3);
      writePoint(own, 0, place.lat, place.lon);
      const [x, y, z] = own;
      const apart = (row: number) => length(values[row * 3] - x, values[row * 3 + 1] - y, values[row * 3 + 2] - z);
      return {
        likeness: (row) => halfAt / (halfAt + apart(row)),
        bound(tree) {
          const boxes = tree.boxes(axes);
          return (node) =>
            halfAt /
            (halfAt + length(gapTo(boxes, node * 6, x), gapTo(boxes, node * 6 + 2, y), gapTo(boxes, node * 6 + 4, z)));
        },
        phrase: (row) => ({ text: distanceText(apart(row)), telling: true }),
      };
    },
  };
}
