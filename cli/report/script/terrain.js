// How ground looks. Packs have no art, so it is guessed from each terrain's name, and failing that from its costs.

/** @typedef {(brush: Brush) => void} Motif Drawn on a tile from -0.5 to 0.5, in the terrain's darker colour. */
/** @typedef {{ names: RegExp, hue: number, chroma: number, shade: number, motif?: Motif }} Texture */

/** @type {(path: string) => Motif} */
const filled = (path) => (brush) => brush.fill(new Path2D(path));
/** @type {(path: string) => Motif} */
const stroked = (path) => (brush) => brush.stroke(new Path2D(path));

/** @satisfies {Record<string, Texture>} */
const TEXTURES = {
  crossing: { names: /ford|shallow/, hue: 215, chroma: 0.04, shade: 0.01, motif: filled("M-.3-.2h.2v.13h-.2zM.06-.08h.22v.14h-.22zM-.2.14h.22v.13h-.22z") },
  water: { names: /water|river|lake|sea\b|ocean|pond|stream|moat|deep/, hue: 235, chroma: 0.065, shade: 0.08, motif: stroked("M-.3-.12q.08-.1.16 0t.16 0M-.02.2q.08-.1.16 0t.16 0") },
  bridge: { names: /bridge|plank|deck|dock|door|gate/, hue: 70, chroma: 0.06, shade: 0.08, motif: stroked("M-.25-.36v.72M0-.36v.72M.25-.36v.72") },
  forest: { names: /forest|wood|tree|bush|jungle|thicket|hedge/, hue: 140, chroma: 0.075, shade: 0.07, motif: filled("M0-.36l.2.3h-.1l.18.28h-.23v.14h-.1v-.14h-.23l.18-.28h-.1z") },
  marsh: { names: /mire|swamp|marsh|bog|fen\b|reed/, hue: 165, chroma: 0.04, shade: 0.08, motif: stroked("M-.28.2h.56M0 .2v-.36M-.12.2l-.07-.26M.12.2l.07-.26") },
  peak: { names: /mountain|peak|cliff|rock|crag|boulder/, hue: 60, chroma: 0.02, shade: 0.15, motif: filled("M-.4.3l.28-.62.2.36.1-.14.22.4z") },
  hill: { names: /hill|slope|ridge|dune/, hue: 90, chroma: 0.065, shade: 0.05, motif: filled("M-.38.22q.22-.7.46-.16q.14-.24.3.16z") },
  wall: { names: /wall|pillar|ruin/, hue: 270, chroma: 0.012, shade: 0.26, motif: stroked("M-.46-.16h.92M-.46.17h.92M0-.46v.3M-.24-.16v.33M.24-.16v.33M0 .17v.29") },
  house: { names: /village|house|town|fort|castle|keep|throne|camp/, hue: 55, chroma: 0.06, shade: 0.04, motif: filled("M0-.32l.34.3h-.1v.32h-.17v-.2h-.14v.2h-.17v-.32h-.1z") },
  crate: { names: /crate|cover|barrel|sandbag|box/, hue: 70, chroma: 0.05, shade: 0.16, motif: stroked("M-.3-.3h.6v.6h-.6zl.6.6M.3-.3l-.6.6") },
  fire: { names: /lava|fire|magma/, hue: 40, chroma: 0.13, shade: 0.12, motif: stroked("M-.3-.1q.08-.14.16 0t.16 0M0 .2q.08-.14.16 0t.16 0") },
  sand: { names: /sand|desert|beach|road|path|dirt|mud|trail|track/, hue: 85, chroma: 0.035, shade: 0 },
  snow: { names: /snow|ice\b|frost/, hue: 230, chroma: 0.012, shade: -0.05 },
  grass: { names: /grass|plain|meadow|field|moor/, hue: 125, chroma: 0.055, shade: 0 },
  rough: { names: /rough|rubble|wire/, hue: 80, chroma: 0.03, shade: 0.06, motif: stroked("M-.25-.15h.08M.1-.22h.1M-.08.05h.1M.18.16h.08M-.26.24h.1") },
  floor: { names: /floor/, hue: 90, chroma: 0.014, shade: 0 },
};

/**
 * @param {Ground} ground
 * @param {number} chroma 1 for full colour, less under a heat map
 */
function textureOf({ name, costs, opaque }, chroma) {
  const prices = Object.values(costs);
  const guess = opaque || !prices.length ? TEXTURES.wall : Math.max(...prices) > 1 ? TEXTURES.rough : TEXTURES.floor;
  /** @type {Texture} */
  const texture = Object.values(TEXTURES).find(({ names }) => names.test(name.toLowerCase())) ?? guess;
  const isRaised = texture === TEXTURES.wall || texture === TEXTURES.crate;
  const light = isDark() ? 0.39 + texture.shade * (isRaised ? 0.6 : -0.35) : 0.9 - texture.shade;
  /** @type {(lighter: number, richer?: number) => string} */
  const colour = (lighter, richer = 1) =>
    `oklch(${light + lighter} ${texture.chroma * chroma * richer * (isDark() ? 0.75 : 1)} ${texture.hue})`;
  const mark = isRaised ? -0.11 : isDark() ? 0.13 : -0.17 * Math.max(chroma, 0.5);
  return { fills: [colour(0), colour(-0.012)], mark: colour(mark, 1.3), motif: texture.motif };
}
