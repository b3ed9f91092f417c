/* The whole model, written as plainly as it can be, over the plain markets of support.ts. It shares no code with lib. */

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const COMPARE = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  "=": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  ">=": (a, b) => a >= b,
  ">": (a, b) => a > b,
};
const partsOf = (need) => /^(\w+)(<=|>=|!=|<|>|=)?(.*)$/.exec(need).slice(1);
const featureOf = (need) => partsOf(need)[0];

export function oracle(plain) {
  const { features, items, reviews = [], segments: rows = [], scope = {}, variants = [] } = plain;
  const reviewsOf = (item) => reviews.filter((review) => review.item === item.id);
  const setOf = (item, name) => item[name] ?? [];
  const always = (isSet) =>
    Object.keys(features).filter((name) => features[name].always && (features[name].type === "categorical") === isSet);

  const counts = new Map();
  function count(stated, customers) {
    const needs = [...stated, ...always(false).filter((name) => !stated.map(featureOf).includes(name))].filter(
      (need) => features[need]?.type !== "categorical" || !stated.some((other) => other.startsWith(`${need}=`)),
    );
    const key = [...new Set(needs)].sort().join(" + ");
    counts.set(key, (counts.get(key) ?? 0) + customers);
  }
  function split(needs, customers, item, [name, ...rest]) {
    if (!name) return count(needs, customers);
    const own = item ? setOf(item, name).map((value) => `${name}=${value}`) : [];
    if (own.length === 0) return split(needs, customers, item, rest);
    const named = own.filter((need) => needs.includes(need));
    const choices = named.length > 0 ? named : own;
    const others = needs.filter((need) => featureOf(need) !== name);
    for (const choice of choices) split([...others, choice], customers / choices.length, item, rest);
  }
  for (const review of reviews.filter(({ needs }) => needs.length > 0)) {
    split(
      review.needs,
      1,
      items.find(({ id }) => id === review.item),
      always(true),
    );
  }
  for (const [needs, customers] of rows) count(needs.split(" + "), customers);
  const segments = [...counts].filter(([, customers]) => customers >= (plain.minCustomers ?? 0) - 1e-9);

  function opinion(item, name) {
    const share = (some) => ({
      mentions: some.filter(({ needs }) => needs.includes(name)).length,
      positive: some.filter(({ positive }) => positive?.includes(name)).length,
    });
    const [own, all] = [share(reviewsOf(item)), share(items.flatMap(reviewsOf))];
    if (plain.opinions === "paper") return own.positive / (reviewsOf(item).length || 1);
    return (own.positive + 5 * (all.mentions ? all.positive / all.mentions : 0.5)) / (own.mentions + 5);
  }

  function scalar(item, name) {
    const { type, levels, range, demand, better } = features[name];
    if (type === "binary") return item[name] ? 1 : 0;
    if (type === "opinion") return opinion(item, name);
    const read = (cell) => (type === "ordinal" ? levels.indexOf(cell) + 1 : cell);
    const known = items.flatMap((one) => (one[name] == null ? [] : read(one[name]))).sort((a, b) => a - b);
    const x = item[name] == null ? known[Math.floor((known.length - 1) / 2)] : read(item[name]);
    if (type === "ordinal") return x / levels.length;
    if (range) {
      const along = Math.max(0, Math.min(1, (x - range[0]) / (range[1] - range[0])));
      return better === "lower" ? 1 - along : along;
    }
    if (demand) {
      const before = demand.findLast(([value]) => value <= x);
      const after = demand.find(([value]) => value > x);
      if (!before || !after) return (before ?? after)[1];
      return before[1] + ((after[1] - before[1]) * (x - before[0])) / (after[0] - before[0]);
    }
    return (known.filter((other) => (better === "lower" ? other >= x : other <= x)).length || 1) / known.length;
  }

  function coverage(a, b, need) {
    const [name, operator, value] = partsOf(need);
    const { type, weight = 1 } = features[name];
    if (type === "categorical") {
      const both = setOf(a, name).filter((one) => setOf(b, name).includes(one));
      if (operator) return both.includes(value) ? weight : 0;
      return (weight * both.length) / (new Set(items.flatMap((item) => setOf(item, name))).size || 1);
    }
    if (operator)
      return Number([a, b].every((one) => one[name] != null && COMPARE[operator](one[name], Number(value))));
    return weight * Math.min(scalar(a, name), scalar(b, name));
  }

  function overlap(a, b, among = []) {
    const counted = segments
      .map(([key, customers]) => ({ needs: key.split(" + "), customers }))
      .filter(({ needs }) => among.every((name) => needs.map(featureOf).includes(name)));
    const parts = counted.map(({ needs, customers }) => needs.reduce((p, need) => p * coverage(a, b, need), customers));
    return sum(parts) / sum(counted.map(({ customers }) => customers));
  }

  function kilometres(a, b) {
    const point = ({ lat, lon }) => {
      const [north, east] = [lat, lon].map((degrees) => (degrees * Math.PI) / 180);
      return [Math.cos(north) * Math.cos(east), Math.cos(north) * Math.sin(east), Math.sin(north)];
    };
    return 2 * 6371.0088 * Math.asin(Math.hypot(...point(a).map((axis, at) => axis - point(b)[at])) / 2);
  }

  function inScope(item, rival) {
    const holds = (columns, test) =>
      columns.some((column) => item[column] == null) || (columns.every((column) => rival[column] != null) && test());
    const within = (column, percent) =>
      100 * Math.max(item[column], rival[column]) <= (100 + percent) * Math.min(item[column], rival[column]);
    const meets = ([column, operator, value]) => {
      if (column === "reviews") return COMPARE[operator](reviewsOf(rival).length, Number(value));
      if (items.every((one) => one[column] == null)) return true;
      return rival[column] != null && COMPARE[operator](rival[column], Number(value));
    };
    return (
      (scope.same ?? []).every((column) => holds([column], () => item[column] === rival[column])) &&
      (scope.different ?? []).every((column) => holds([column], () => item[column] !== rival[column])) &&
      Object.entries(scope.within ?? {}).every(([c, text]) => holds([c], () => within(c, Number.parseFloat(text)))) &&
      (!scope.near || holds(["lat", "lon"], () => kilometres(item, rival) <= scope.near.km)) &&
      (scope.where ?? []).map(partsOf).every(meets) &&
      !variants.some((group) => group.includes(item.id) && group.includes(rival.id))
    );
  }

  /** Every item that may be listed for this one, in no order. */
  function candidates(item, { scope: state = "on", needs = [] } = {}) {
    return items
      .filter((rival) => rival.id !== item.id && (state === "off" || inScope(item, rival)))
      .map((rival) => {
        const [both, own, theirs] = [
          overlap(item, rival, needs),
          overlap(item, item, needs),
          overlap(rival, rival, needs),
        ];
        return { id: rival.id, overlap: both, contested: both / own, headToHead: both / (own + theirs - both) };
      })
      .filter((rival) => rival.overlap > 0);
  }

  return { segments: new Map(segments), overlap, inScope, candidates };
}
