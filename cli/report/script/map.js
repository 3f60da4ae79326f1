// The board from above, on squares or hexes: ranges, sight, paths and tokens.

/** Zoomed in, a tile is about this many pixels wide. */
const ZOOMED_TILE = 30;

class MapBoard {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Scene} scene
   */
  constructor(canvas, scene) {
    this.canvas = canvas;
    this.scene = scene;
    this.layout = new Layout(scene, scene, 1, 1);
    /** The terrain is painted once for each view of it. */
    this.ground = document.createElement("canvas");
    this.groundKey = "";
  }

  /**
   * Fits the whole scene or else, zoomed in, follows `focus`.
   * @type {(width: number, height: number, focus: Tile | undefined, isZoomed: boolean) => void}
   */
  frame(width, height, focus, isZoomed) {
    const { scene, layout } = this;
    /** @type {(room: number, start: "left" | "top", side: "width" | "height", wanted?: number) => [number, number]} */
    const along = (room, start, side, wanted) => {
      const [first, seen] = [layout.extent[start], layout.extent[side]];
      const at = wanted ?? first + (seen >> 1);
      const length = isZoomed ? clamp(Math.floor(room / ZOOMED_TILE), 1, scene[side]) : scene[side];
      const isInView = seen === length && at >= first + 2 && at < first + length - 2;
      return [clamp(isInView ? first : at - (length >> 1), scene[start], scene[start] + scene[side] - length), length];
    };
    const [left, columns] = along(width, "left", "width", focus?.[0]);
    const [top, rows] = along(height, "top", "height", focus?.[1]);
    this.layout = new Layout(scene, { left, top, width: columns, height: rows }, width, height);
  }

  /** @param {Moment} moment */
  draw(moment) {
    const { layout, scene } = this;
    const key = JSON.stringify([layout.extent, layout.size, isDark(), devicePixelRatio]);
    if (key !== this.groundKey) layout.paintGround(blank(this.ground, layout.width, layout.height), 1);
    this.groundKey = key;
    const brush = blank(this.canvas, layout.width, layout.height);
    brush.drawImage(this.ground, 0, 0, layout.width, layout.height);

    brush.fillStyle = "#0f948488";
    brush.fill(layout.outline(tilesOf(scene.exit), 2));
    for (const point of scene.points) {
      brush.fillStyle = isDark() ? "#c59af0aa" : "#8a4fb888";
      brush.fill(layout.outline([point], layout.size * 0.7));
    }
    const here = moment.units.filter(isHere);
    for (const { sight, duty } of here.filter((unit) => unit.sight.length)) {
      brush.fillStyle = duty === "patrol" ? "#f5c51858" : duty === "search" ? "#f58a1850" : "#e8384f40";
      brush.fill(layout.outline(tilesOf(sight)));
    }
    this.paintTurn(brush, moment);
    const places = here.map((unit) => {
      const [from, to, share] = moment.place(unit);
      const [[fromX, fromY], [x, y]] = [layout.centre(from), layout.centre(to)];
      return /** @type {Tile} */ ([mix(fromX, x, share), mix(fromY, y, share)]);
    });
    here.forEach((unit, index) => this.paintToken(brush, unit, places[index], moment));
    places.forEach(([x, y], index) => {
      const isInView = x > 0 && y > 0 && x < layout.width && y < layout.height;
      if (isInView && layout.size >= 14) paintWords(brush, tagsOf(here[index]), [x, y + layout.size * 0.5 + 6], 10);
    });
    paintFlashes(brush, moment, (tile) => layout.centre(tile), layout.size);
  }

  /** @type {(brush: Brush, moment: Moment) => void} */
  paintTurn(brush, { film, frame: { turn } }) {
    if (!turn) return;
    const { layout } = this;
    const reach = [...tilesOf(film.areas[turn.reach])];
    const reached = new Set(reach.map(String));
    const gap = layout.size > 12 ? 2 : 0;
    const threat = layout.outline([...tilesOf(film.areas[turn.threat])].filter((tile) => !reached.has(String(tile))), gap);
    brush.fillStyle = isDark() ? "#5b9bff59" : "#2b6cd952";
    brush.fill(layout.outline(reach, gap));
    brush.fillStyle = "#e8384f30";
    brush.fill(threat);
    // Stripes tell the two ranges apart without colour.
    brush.save();
    brush.clip(threat);
    brush.beginPath();
    for (let x = 0; x < layout.width + layout.height; x += 7) {
      brush.moveTo(x, 0);
      brush.lineTo(x - layout.height, layout.height);
    }
    [brush.strokeStyle, brush.lineWidth] = [isDark() ? "#ff859066" : "#d0304055", 1.5];
    brush.stroke();
    brush.restore();
    if (turn.path.length > 1) {
      paintLine(brush, turn.path.map((tile) => layout.centre(tile)), "#fff", clamp(layout.size / 9, 1.5, 4), false);
    }
  }

  /**
   * The enemy's tokens are square, and all others round.
   * @type {(brush: Brush, unit: Unit, at: Tile, moment: Moment) => void}
   */
  paintToken(brush, unit, [x, y], { chosen, frame }) {
    const { size } = this.layout;
    const radius = Math.max(size * (size < 24 ? 0.46 : 0.37), 2.5);
    /** @param {number} half */
    const shape = (half) => {
      const path = new Path2D();
      path.roundRect(x - half, y - half, 2 * half, 2 * half, unit.side === "enemy" ? half * 0.4 : half);
      return path;
    };
    if (unit.id === chosen?.id || unit.winding) {
      brush.fillStyle = unit.winding ? "#ffd84d" : isDark() ? "#ffffff66" : "#1b1e2666";
      brush.fill(shape(radius + 4));
    }
    if (frame.tick !== undefined) {
      const angle = (unit.facing * Math.PI) / 180;
      brush.beginPath();
      for (const [turn, far] of [[-0.6, 0.9], [0, 1.65], [0.6, 0.9]]) {
        brush.lineTo(x + far * radius * Math.cos(angle + turn), y + far * radius * Math.sin(angle + turn));
      }
      brush.fillStyle = SIDE_COLOURS[unit.side];
      brush.fill();
    }
    brush.save();
    [brush.shadowColor, brush.shadowBlur, brush.shadowOffsetY] = ["#0006", 4, 2];
    brush.fillStyle = SIDE_COLOURS[unit.side];
    brush.fill(shape(radius));
    brush.restore();
    if (size < 10) return;
    [brush.strokeStyle, brush.lineWidth] = ["#fff", size < 24 ? 1 : 1.5];
    brush.stroke(shape(radius));
    brush.font = `700 ${radius * 0.92}px Inter, system-ui, sans-serif`;
    [brush.fillStyle, brush.textAlign, brush.textBaseline] = ["#fff", "center", "middle"];
    if (size >= 16) brush.fillText(monogram(unit), x, y);
    paintHp(brush, unit, [x, y + radius], radius * 2.1);
  }
}
