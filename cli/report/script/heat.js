// Heat maps of deaths and of movement.

/** @param {Element} root */
function showHeat(root) {
  /** @type {Heat} */
  const heat = dataIn(root);
  const { scene, block } = heat;
  let camp = 0;

  /** @type {(figure: HTMLElement, counts: number[], noun: string) => void} */
  function paint(figure, counts, noun) {
    const canvas = part(figure, "canvas", HTMLCanvasElement);
    const layout = new Layout(scene, scene, figure.clientWidth, 520);
    const brush = blank(canvas, layout.width, layout.height);
    const most = Math.max(...counts);
    /** @param {Tile} tile */
    const countAt = ([x, y]) =>
      counts[Math.floor((y - scene.top) / block) * heat.columns + Math.floor((x - scene.left) / block)];
    /** @param {number} count */
    const rate = (count) => `${Number((count / heat.runs).toPrecision(2))} ${noun} a run`;
    layout.paintGround(brush, 0.25);
    brush.fillStyle = (camp ? ["#c24e00", "#ffa259"] : ["#1650b4", "#7db1ff"])[Number(isDark())];
    for (const tile of layout.tiles()) {
      if (!countAt(tile)) continue;
      brush.globalAlpha = mix(0.06, 0.95, (countAt(tile) / most) ** 0.7);
      brush.fill(layout.outline([tile], layout.size > 12 ? 1 : 0));
    }
    const place = block > 1 ? `a block of ${block} × ${block} tiles` : "a tile";
    const caption = [most ? `up to ${rate(most)} on ${place}` : `no ${noun}`, croppingOf(scene)];
    figure.className = camp ? "enemy" : "player";
    part(figure, ".ramp span", HTMLElement).textContent = caption.filter(Boolean).join(". ");
    canvas.onmousemove = (event) => {
      const tile = layout.tileAt(event);
      canvas.title = tile ? `${describeTile(scene, tile)}: ${rate(countAt(tile))}` : "";
    };
  }

  function draw() {
    const [deaths, moves] = root.querySelectorAll("figure");
    paint(deaths, heat.deaths[camp], "deaths");
    paint(moves, heat.moves[camp], "moves");
  }

  wireTabs(part(root, ".tabs", HTMLElement), (chosen) => {
    camp = chosen;
    draw();
  });
  keepDrawn(root, draw);
}
