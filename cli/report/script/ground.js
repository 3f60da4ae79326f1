// A map seen from above: where its tiles lie on a canvas, and their terrain.

/** How far apart the rows or columns of hexes are, where neighbours are 1 apart. */
const HEX_PITCH = Math.sqrt(3) / 2;

/** Some of a scene's tiles, as large as fits a box. */
class Layout {
  /**
   * @param {Scene} scene
   * @param {Extent} extent
   * @param {number} width
   * @param {number} height
   */
  constructor(scene, extent, width, height) {
    this.scene = scene;
    this.extent = extent;
    /** @type {(count: number, isPacked: boolean, isShifted: boolean) => number} */
    const span = (count, isPacked, isShifted) => (isPacked ? (count + 1 / 3) * HEX_PITCH : count + (isShifted ? 0.5 : 0));
    const across = span(extent.width, scene.grid === "hex", scene.grid === "hex_rows");
    const down = span(extent.height, scene.grid === "hex_rows", scene.grid === "hex");
    const size = Math.min(width / across, height / down, 64);
    /** The distance between neighbours, in pixels. Whole ones keep squares crisp. */
    this.size = size > 8 ? Math.floor(size) : size;
    this.width = across * this.size;
    this.height = down * this.size;
    const turn = scene.grid === "hex" ? 0 : Math.PI / 6;
    const angles = [0, 1, 2, 3, 4, 5].map((corner) => turn + (corner * Math.PI) / 3);
    this.corners = scene.grid.startsWith("hex")
      ? angles.map((angle) => [Math.cos(angle) / Math.sqrt(3), Math.sin(angle) / Math.sqrt(3)])
      : [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
  }

  /** @type {(tile: Tile) => Tile} */
  centre([x, y]) {
    const [column, row, size] = [x - this.extent.left, y - this.extent.top, this.size];
    if (this.scene.grid === "hex") return [(column + 2 / 3) * HEX_PITCH * size, (row + 0.5 + (x & 1) / 2) * size];
    if (this.scene.grid === "hex_rows") return [(column + 0.5 + (y & 1) / 2) * size, (row + 2 / 3) * HEX_PITCH * size];
    return [(column + 0.5) * size, (row + 0.5) * size];
  }

  /**
   * @param {Iterable<Tile>} tiles
   * @param {number} gap between them, in pixels
   */
  outline(tiles, gap = 0) {
    const [path, size] = [new Path2D(), this.size - gap];
    for (const tile of tiles) {
      const [x, y] = this.centre(tile);
      this.corners.forEach(([dx, dy], index) => path[index ? "lineTo" : "moveTo"](x + dx * size, y + dy * size));
      path.closePath();
    }
    return path;
  }

  /** @returns {Generator<Tile>} */
  *tiles() {
    const { left, top, width, height } = this.extent;
    for (let y = top; y < top + height; y++) for (let x = left; x < left + width; x++) yield [x, y];
  }

  /**
   * The tile under the pointer.
   * @param {MouseEvent} event
   */
  tileAt({ offsetX, offsetY }) {
    for (const tile of this.tiles()) {
      const [x, y] = this.centre(tile);
      if (Math.max(Math.abs(x - offsetX), Math.abs(y - offsetY)) <= this.size / 2) return tile;
    }
    return undefined;
  }

  /**
   * @param {Brush} brush
   * @param {number} chroma
   */
  paintGround(brush, chroma) {
    const { terrain, rows, left, top } = this.scene;
    const textures = new Map(Object.entries(terrain).map(([symbol, ground]) => [symbol, textureOf(ground, chroma)]));
    const symbols = rows.map((row) => [...row]);
    for (const tile of this.tiles()) {
      const texture = textures.get(symbols[tile[1] - top][tile[0] - left]);
      if (!texture) continue;
      brush.fillStyle = texture.fills[(tile[0] + tile[1]) & 1];
      brush.fill(this.outline([tile], this.corners.length > 4 && this.size > 12 ? 1 : this.size > 8 ? 0 : -0.6));
      if (!texture.motif || this.size < 11) continue;
      brush.save();
      brush.translate(...this.centre(tile));
      brush.scale(this.size * (this.corners.length > 4 ? 0.85 : 1), this.size * (this.corners.length > 4 ? 0.85 : 1));
      brush.fillStyle = brush.strokeStyle = texture.mark;
      brush.lineWidth = 0.055;
      texture.motif(brush);
      brush.restore();
    }
  }
}

/**
 * @param {Area} area
 * @returns {Generator<Tile>}
 */
function* tilesOf(area) {
  for (let index = 0; index < area.length; index += 3) {
    for (let step = 0; step < area[index + 2]; step++) yield [area[index] + step, area[index + 1]];
  }
}

/** @type {(scene: Scene, tile: Tile) => Ground | undefined} */
const groundAt = (scene, [x, y]) => scene.terrain[[...(scene.rows[y - scene.top] ?? "")][x - scene.left]];

/** @type {(scene: Scene, tile: Tile) => string} */
function describeTile(scene, tile) {
  const ground = groundAt(scene, tile);
  const costs = Object.entries(ground?.costs ?? {}).map(([movement, cost]) => `${movement} ${cost}`);
  return `[${tile.join(", ")}] ${ground?.name ?? ""} (${costs.join(", ") || "barred"})`;
}

/** @param {Scene} scene */
function croppingOf({ width, height, size }) {
  return width < size[0] || height < size[1] ? `Part of a ${size.join(" × ")} map` : "";
}
