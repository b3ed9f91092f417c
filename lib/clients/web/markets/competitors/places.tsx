import { Link } from "wouter";
import { formatNumber } from "../../../../markets/engine/format.ts";
import type { Item, Place } from "../../../../markets/engine/schemas/items.ts";
import { Card } from "../../parts/page.tsx";
import { useLinks } from "../view-state.ts";

const KM_IN_A_DEGREE = 111.2;
/** In the drawing's own units, from its middle. */
const [EDGE, OUTER_RING, MARKER] = [160, 140, 9];

interface Point {
  x: number;
  y: number;
}

/** Kilometres east and south of the middle. Over the distances between rivals, the earth is flat enough. */
function offset(place: Place, middle: Place): Point {
  const east = ((place.lon - middle.lon + 540) % 360) - 180;
  return {
    x: east * KM_IN_A_DEGREE * Math.cos((middle.lat * Math.PI) / 180),
    y: (middle.lat - place.lat) * KM_IN_A_DEGREE,
  };
}

/** The least of 1, 2, 4, 6 and 10 times a power of ten that reaches this far. */
function roundedUp(km: number): number {
  const power = 10 ** Math.floor(Math.log10(km));
  return power * ([1, 2, 4, 6].find((step) => step * power >= km) ?? 10);
}

/** Rivals in one building would hide each other, so a marker steps aside to the nearest free spot. */
function apart(points: Point[]): Point[] {
  const taken: Point[] = [{ x: 0, y: 0 }];
  for (const point of points) {
    let spot = point;
    for (let turn = 1; taken.some(({ x, y }) => Math.hypot(x - spot.x, y - spot.y) < 2 * MARKER); turn++) {
      spot = { x: point.x + turn * Math.cos(turn), y: point.y + turn * Math.sin(turn) };
    }
    taken.push(spot);
  }
  return taken.slice(1);
}

const distanceText = (km: number): string => (km < 1 ? formatNumber(km * 1000, "m") : formatNumber(km, "km"));

/** The listed rivals around the item, by their numbers in the list. It needs no map service. */
export function Places({ item, rivals }: { item: Item; rivals: Item[] }) {
  const link = useLinks();
  const placed = rivals.flatMap(({ id, name, place }, at) =>
    place && item.place ? [{ id, name, rank: at + 1, ...offset(place, item.place) }] : [],
  );
  const radius = roundedUp(Math.max(0.1, ...placed.map(({ x, y }) => Math.hypot(x, y))));
  const points = placed.map(({ x, y }) => ({ x: (x / radius) * OUTER_RING, y: (y / radius) * OUTER_RING }));
  return (
    <Card title="Where they are" lead="You are in the middle, and north is up.">
      <svg className="places" viewBox={`${-EDGE} ${-EDGE} ${2 * EDGE} ${2 * EDGE}`}>
        <title>Your closest rivals’ places</title>
        {[0.5, 1].map((share) => (
          <g key={share} className="ring">
            <circle r={share * OUTER_RING} />
            <text y={-share * OUTER_RING - 7}>{distanceText(share * radius)}</text>
          </g>
        ))}
        <circle className="you" r={MARKER - 2} />
        {apart(points).map(({ x, y }, at) => (
          <Link
            key={placed[at].id}
            href={link("versus", { rival: placed[at].id })}
            aria-label={`No. ${placed[at].rank} on the plot`}
          >
            <title>{placed[at].name}</title>
            <line x1={points[at].x} y1={points[at].y} x2={x} y2={y} />
            <circle cx={x} cy={y} r={MARKER} />
            <text x={x} y={y}>
              {placed[at].rank}
            </text>
          </Link>
        ))}
      </svg>
    </Card>
  );
}
