// What both kinds of board draw: words, hp bars and flashes. These keep their colours in either theme.

const SIDE_COLOURS = { player: "#2b6cd9", enemy: "#dd6410", ally: "#0f9484" };
const FLASH_COLOURS = { use: "#fff", damage: "#ffb3a8", heal: "#8ff0d4", miss: "#e4e4e4", alarm: "#ffd84d", death: "#fff" };
const OUTLINE = "#1b1e26";

/** @param {Unit} unit `goblin_2` is G2, and `captain` is Ca. */
function monogram({ label }) {
  const [first = "", second = ""] = label.match(/[\p{L}\p{N}]/gu) ?? [];
  return first.toUpperCase() + (label.match(/^[^#]*[^#\d](\d{1,2})$/)?.[1] ?? second);
}

/**
 * Centred, and outlined so that it reads on any ground. It is kept inside the canvas.
 * @type {(brush: Brush, words: string, at: Tile, size: number, colour?: string) => void}
 */
function paintWords(brush, words, [x, y], size, colour = "#fff") {
  brush.font = `700 ${size}px Inter, system-ui, sans-serif`;
  brush.textAlign = "center";
  brush.textBaseline = "middle";
  const [half, { width, height }] = [brush.measureText(words).width / 2 + 2, brush.canvas];
  /** @type {Tile} */
  const at = [clamp(x, half, width / devicePixelRatio - half), clamp(y, size * 0.6, height / devicePixelRatio - size * 0.6)];
  [brush.strokeStyle, brush.lineWidth, brush.fillStyle] = [OUTLINE, size / 3.6, colour];
  brush.strokeText(words, ...at);
  brush.fillText(words, ...at);
}

/** @type {(brush: Brush, unit: Unit, at: Tile, width: number) => void} */
function paintHp(brush, { hp, max_hp }, [x, y], width) {
  const [height, share] = [clamp(width / 6, 3, 7), hp / max_hp];
  brush.fillStyle = OUTLINE;
  brush.beginPath();
  brush.roundRect(x - width / 2, y - height / 2, width, height, height / 2);
  brush.fill();
  brush.fillStyle = share > 0.5 ? "#7fe3b4" : share > 0.25 ? "#ffd84d" : "#ff7a6b";
  brush.beginPath();
  brush.roundRect(x - width / 2 + 1, y - height / 2 + 1, (width - 2) * share, height - 2, height / 2);
  brush.fill();
}

/** @param {Unit} unit What is written beside it: its wind-up, its role and its statuses. */
function tagsOf({ winding, duty, statuses }) {
  return [winding && `${winding}…`, duty !== "patrol" && duty, ...statuses].filter(Boolean).join(", ");
}

/** @type {(brush: Brush, points: Tile[], colour: string, width: number, hasHead: boolean) => void} */
function paintLine(brush, points, colour, width, hasHead) {
  const path = new Path2D();
  for (const point of points) path.lineTo(...point);
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  for (const turn of hasHead ? [-0.6, 0.6] : []) {
    path.moveTo(x, y);
    path.lineTo(x - 2.6 * width * Math.cos(angle + turn), y - 2.6 * width * Math.sin(angle + turn));
  }
  [brush.strokeStyle, brush.lineWidth] = ["#1b1e2699", width + 2];
  brush.stroke(path);
  [brush.strokeStyle, brush.lineWidth] = [colour, width];
  brush.stroke(path);
}

/** @type {(brush: Brush, moment: Moment, centre: (tile: Tile) => Tile, size: number) => void} */
function paintFlashes(brush, { flashes }, centre, size) {
  /** @type {Map<string, number>} How many are written over each tile. */
  const stacks = new Map();
  for (const [[kind, from, at, words], age] of flashes) {
    const [[fromX, fromY], [x, y]] = [centre(from), centre(at)];
    brush.globalAlpha = clamp(3 - 3 * age, 0, 1);
    if (kind === "use") {
      const share = Math.min(0.4, (0.36 * size) / Math.hypot(x - fromX, y - fromY));
      /** @type {Tile[]} */
      const ends = [share, 1 - share].map((along) => [mix(fromX, x, along), mix(fromY, y, along)]);
      if (String(from) !== String(at)) paintLine(brush, ends, "#ffd84d", clamp(size / 12, 1.5, 3.5), true);
    } else if (kind === "death") {
      const arm = Math.min(size * 0.2, 9);
      for (const lean of [arm, -arm]) paintLine(brush, [[x - arm, y - lean], [x + arm, y + lean]], "#fff", arm / 2.2, false);
    } else {
      const [below, letter] = [stacks.get(String(at)) ?? 0, clamp(size * 0.46, 12, 20)];
      stacks.set(String(at), below + 1);
      const first = y - size * (0.3 + 0.4 * age);
      paintWords(brush, words, [x, first + below * (first < 3 * letter ? letter : -letter)], letter, FLASH_COLOURS[kind]);
    }
  }
  brush.globalAlpha = 1;
}
