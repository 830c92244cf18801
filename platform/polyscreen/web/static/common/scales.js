// From values to positions and colours, and back.

const VIRIDIS = [
  [68, 1, 84],
  [65, 68, 135],
  [42, 120, 142],
  [34, 168, 132],
  [122, 209, 81],
  [253, 231, 37],
];

export function scale([low, high], [start, end], isLog = false) {
  const [to, from] = isLog ? [Math.log10, (value) => 10 ** value] : [Number, Number];
  const span = to(high) - to(low) || 1;
  const place = (value) => start + ((to(value) - to(low)) / span) * (end - start);
  place.invert = (position) => from(to(low) + ((position - start) / (end - start)) * span);
  place.clamped = (value) => place(Math.min(high, Math.max(low, value)));
  place.ticks = (wanted) => (isLog ? logTicks : linearTicks)(low, high, wanted);
  /** The value at a position, with no more digits than a pointer can mean. */
  place.rounded = (position) => {
    const value = place.invert(position);
    if (isLog) return Number(value.toPrecision(2));
    const step = 10 ** Math.floor(Math.log10(span / 30));
    return Number((Math.round(value / step) * step).toPrecision(12));
  };
  return place;
}

/** The range of the values, widened by a share on each side. */
export function extent(values, isLog = false, margin = 0) {
  const low = values.reduce((a, b) => Math.min(a, b), Infinity);
  const high = values.reduce((a, b) => Math.max(a, b), -Infinity);
  if (low === high) return isLog ? [low / 2, high * 2] : [low - 1, high + 1];
  const { invert } = scale([low, high], [0, 1], isLog);
  return [invert(-margin), invert(1 + margin)];
}

export function colour(share) {
  const position = Math.min(1, Math.max(0, share)) * (VIRIDIS.length - 1);
  const index = Math.min(Math.floor(position), VIRIDIS.length - 2);
  const mix = (part, i) => Math.round(part + (VIRIDIS[index + 1][i] - part) * (position - index));
  return `rgb(${VIRIDIS[index].map(mix)})`;
}

export function tickLabel(value) {
  const size = Math.abs(value);
  const isExtreme = size >= 1e6 || (size > 0 && size < 1e-3);
  return (isExtreme ? value.toExponential() : String(value)).replace(/^-/, "−").replace("e+", "e");
}

function linearTicks(low, high, wanted) {
  const power = 10 ** Math.floor(Math.log10((high - low) / wanted));
  const step = power * [1, 2, 5, 10].find((factor) => (high - low) / (power * factor) <= wanted);
  const ticks = [];
  for (let i = Math.ceil(low / step); i * step <= high; i++)
    ticks.push(Number((i * step).toPrecision(12)));
  return ticks;
}

function logTicks(low, high, wanted) {
  const decades = Math.log10(high / low);
  if (decades < 1) return linearTicks(low, high, wanted);
  const factors = decades * 3 <= wanted + 1 ? [1, 2, 5] : [1];
  const every = Math.ceil(decades / wanted);
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++) {
    if (power % every === 0) ticks.push(...factors.map((factor) => Number(`${factor}e${power}`)));
  }
  return ticks.filter((tick) => tick >= low && tick <= high);
}
