// The board from the side: a level's screen, or a duel's lane.

/** A longer lane is followed rather than shown whole. */
const LEAST_LANE_TILE = 14;

class LaneBoard {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Scene} scene
   */
  constructor(canvas, scene) {
    this.canvas = canvas;
    this.scene = scene;
    this.width = 1;
    this.height = 1;
    /** A tile's width in pixels, and the place in the lane at the canvas's left edge. */
    this.size = 1;
    this.left = 0;
  }

  /** @type {(width: number, height: number, focus: Tile | undefined) => void} */
  frame(width, height, focus) {
    const { scene } = this;
    this.size = Math.max(width / scene.width, LEAST_LANE_TILE);
    [this.width, this.height] = [width, height];
    const shown = width / this.size;
    this.left = clamp((focus?.[0] ?? 0) - shown / 2, scene.left, scene.left + scene.width - shown);
  }

  get horizon() {
    return this.height * 0.72;
  }

  /** How tall a figure is. */
  get stature() {
    return clamp(this.size * 1.7, 34, this.height * 0.3);
  }

  /**
   * Where a unit's feet are. Rows lie one behind another.
   * @type {(tile: Tile) => Tile}
   */
  foot([x, y]) {
    const depth = (y - this.scene.top + 0.5) / this.scene.height;
    return [(x - this.left + 0.5) * this.size, mix(this.horizon, this.height * 0.9, depth)];
  }

  /** @param {Moment} moment */
  draw(moment) {
    const brush = blank(this.canvas, this.width, this.height);
    this.paintBackdrop(brush, moment.scroll);
    const here = moment.units.filter(isHere).sort((a, b) => a.at[1] - b.at[1]);
    const places = here.map((unit) => {
      const [from, to, share] = moment.place(unit);
      return this.foot([mix(from[0], to[0], share), mix(from[1], to[1], share)]);
    });
    here.forEach((unit, index) => this.paintFigure(brush, unit, places[index], unit.id === moment.chosen?.id));
    // Neighbours' words take turns on two lines.
    places.forEach(([x, y], index) => paintWords(brush, tagsOf(here[index]), [x, y + 12 + 12 * (here[index].at[0] & 1)], 10));
    /** @param {Tile} tile */
    const chest = (tile) => /** @type {Tile} */ ([this.foot(tile)[0], this.foot(tile)[1] - this.stature * 0.6]);
    paintFlashes(brush, moment, chest, this.stature * 1.7);
  }

  /** @type {(brush: Brush, scroll: number) => void} */
  paintBackdrop(brush, scroll) {
    const { width, height, horizon, size, scene } = this;
    const [high, low, ...hills] = isDark()
      ? ["#171d30", "#39364d", "#2e3348", "#262f3b"]
      : ["#c4dcf0", "#f6efdf", "#cfd6dc", "#b9c8bd"];
    const sky = brush.createLinearGradient(0, 0, 0, horizon);
    sky.addColorStop(0, high);
    sky.addColorStop(1, low);
    brush.fillStyle = sky;
    brush.fillRect(0, 0, width, height);
    hills.forEach((colour, near) => {
      brush.beginPath();
      for (let x = 0; x < width + 6; x += 6) {
        const along = (x + (scroll + this.left) * size * (0.15 + 0.3 * near)) / (110 - 35 * near) + 2 * near;
        brush.lineTo(x, horizon * (0.6 + 0.22 * near + (0.1 - 0.04 * near) * (Math.sin(along) + 0.45 * Math.sin(2.3 * along + 1))));
      }
      brush.lineTo(width, height);
      brush.lineTo(0, height);
      brush.fillStyle = colour;
      brush.fill();
    });
    const textures = new Map(Object.entries(scene.terrain).map(([symbol, ground]) => [symbol, textureOf(ground, 1)]));
    scene.rows.forEach((row, y) => {
      const top = mix(horizon, height * 0.9, y / scene.height);
      [...row].forEach((symbol, x) => {
        const [texture, left] = [textures.get(symbol), (x + scene.left - this.left) * size];
        if (!texture || left < -size || left > width) return;
        brush.fillStyle = texture.fills[0];
        brush.fillRect(left, top, size + 1, height - top);
        brush.save();
        brush.translate(left + size / 2, top + (height * 0.09) / scene.height);
        brush.scale(Math.min(size, 36), Math.min(size, 36));
        [brush.fillStyle, brush.strokeStyle, brush.lineWidth] = [texture.mark, texture.mark, 0.055];
        texture.motif?.(brush);
        brush.restore();
      });
    });
    // A mark for each tile shows distance, and the screen moving.
    brush.fillStyle = isDark() ? "#ffffff1c" : "#00000018";
    brush.fillRect(0, horizon, width, 2);
    for (let x = -((scroll + this.left) % 1) * size; x < width; x += size) brush.fillRect(x, height - 9, 2, 9);
  }

  /**
   * A pawn, with its arm raised in a wind-up. The enemy's have square heads.
   * @type {(brush: Brush, unit: Unit, foot: Tile, isChosen: boolean) => void}
   */
  paintFigure(brush, unit, [x, y], isChosen) {
    const { stature } = this;
    brush.save();
    brush.translate(x, y);
    brush.scale(unit.facing > 90 && unit.facing < 270 ? -stature : stature, stature);
    brush.fillStyle = isChosen ? "#0005" : "#0002";
    brush.beginPath();
    brush.ellipse(0, 0, isChosen ? 0.36 : 0.28, 0.06, 0, 0, 2 * Math.PI);
    brush.fill();
    [brush.strokeStyle, brush.lineWidth] = [unit.winding ? "#f0b400" : isDark() ? "#cfd3dc" : "#4a4f5c", 0.06];
    brush.stroke(new Path2D(unit.winding ? "M.14-.5L.34-1.02" : "M.14-.4L.46-.3"));
    const body = new Path2D("M-.23 0L-.17-.52Q0-.7.17-.52L.23 0Z");
    body.roundRect(-0.16, -0.97, 0.32, 0.32, unit.side === "enemy" ? 0.06 : 0.16);
    [brush.fillStyle, brush.strokeStyle, brush.lineWidth] = [SIDE_COLOURS[unit.side], "#fff", 0.025];
    brush.fill(body);
    brush.stroke(body);
    brush.fillStyle = "#fff";
    brush.fillRect(0.03, -0.85, 0.11, 0.05);
    brush.restore();
    brush.font = `700 ${stature * 0.21}px Inter, system-ui, sans-serif`;
    [brush.fillStyle, brush.textAlign, brush.textBaseline] = ["#fff", "center", "middle"];
    brush.fillText(monogram(unit), x, y - stature * 0.24);
    paintHp(brush, unit, [x, y - stature * 1.1], Math.min(this.size * 0.9, stature * 0.7));
  }
}
