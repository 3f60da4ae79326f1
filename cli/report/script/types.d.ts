// The data that a page carries, as film/mod.rs, scene.rs and heat.rs write it.

type Tile = [x: number, y: number];
/** An x, a y and a length for each stretch of tiles along a row. */
type Area = number[];
type Side = "player" | "enemy" | "ally";
type Brush = CanvasRenderingContext2D;

interface Ground {
  name: string;
  costs: Record<string, number>;
  opaque: boolean;
}

/** A part of a map, in tiles. */
interface Extent {
  left: number;
  top: number;
  width: number;
  height: number;
}

interface Scene extends Extent {
  grid: "four_way" | "eight_way" | "hex" | "hex_rows";
  lane: boolean;
  size: [width: number, height: number];
  rows: string[];
  terrain: Record<string, Ground>;
  exit: Area;
  points: Tile[];
}

interface Heat {
  scene: Scene;
  runs: number;
  block: number;
  columns: number;
  deaths: number[][];
  moves: number[][];
}

interface Reel {
  scenes: Scene[];
  ticks_a_round: number;
  films: Film[];
}

interface Film {
  title: string;
  run: string;
  outcome: string | null;
  crowded: boolean;
  cast: Actor[];
  looks: Look[];
  areas: Area[];
  headings: string[];
  lines: [event: string, text: string, rolls: string][];
  steps: Step[];
  decisions: number[][];
  frames: Frame[];
}

interface Actor {
  label: string;
  name: string | null;
  side: Side;
  placed: boolean;
}

interface Look {
  max_hp: number;
  statuses: string[];
  duty: string | null;
  winding: string | null;
}

interface Step {
  deed: string;
  path: string;
  reason: string | null;
  formula: string | null;
  rolls: string;
}

type Piece = [actor: number, at: Tile, hp: number, facing: number, look: number, decision: number | null, sight: number | null];
type Flash = [kind: "use" | "damage" | "heal" | "miss" | "alarm" | "death", from: Tile, at: Tile, words: string];

interface Frame {
  heading: number;
  tick?: number;
  duel?: boolean;
  scroll?: number;
  skipped?: number;
  turn?: { actor: number; reach: number; threat: number; path: Tile[] };
  pieces?: Piece[];
  gone?: [actor: number, isDead: boolean][];
  log?: number[];
  flashes?: Flash[];
}

// What the script makes of it.

/** A unit as of some frame. */
interface Unit extends Actor, Look {
  id: number;
  at: Tile;
  hp: number;
  facing: number;
  decision: number | null;
  sight: Area;
  presence: "here" | "away" | "dead";
  /** Where it was before it last moved, and the frame in which it did. */
  from: Tile;
  moved: number;
}

/** What a board draws. */
interface Moment {
  film: Film;
  frame: Frame;
  units: Unit[];
  chosen: Unit | undefined;
  /** How far the frame has played, from 0 to 1. */
  progress: number;
  /** Where a unit is seen: between two tiles, and how far along. */
  place(unit: Unit): [from: Tile, to: Tile, share: number];
  /** Each with its age, from 0 to 1. */
  flashes: [Flash, number][];
  scroll: number;
}
