// The replay viewer: its controls, and the clock that plays a film.

const SPEEDS = [1, 2, 4, 8];
/** A map whose tiles would be smaller than this starts zoomed in. */
const LEAST_TILE = 13;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

class Viewer {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    /** @type {Reel} */
    this.reel = dataIn(root);
    this.canvas = part(root, "canvas", HTMLCanvasElement);
    this.screen = part(root, ".screen", HTMLElement);
    this.slider = part(root, "input", HTMLInputElement);
    this.boards = this.reel.scenes.map((scene) => new (scene.lane ? LaneBoard : MapBoard)(this.canvas, scene));
    this.timeline = new Timeline(this.reel.films[0], this.reel.ticks_a_round);
    /** How far the frame has played, from 0 to 1. */
    this.progress = 1;
    this.isPlaying = false;
    this.speed = 1;
    this.animation = 0;
    /** @type {number | undefined} The unit that the reader has picked. */
    this.picked = undefined;
    /** @type {boolean | undefined} Until the reader chooses, it goes by the map's size. */
    this.zoom = undefined;
    this.isZoomed = false;

    root.classList.toggle("side-on", this.reel.scenes[0].lane);
    this.wireControls();
    this.wireBoard();
    const tabs = part(root, ".tabs", HTMLElement);
    tabs.append(...this.reel.films.map(({ title, run }) => element("button", "", title, element("small", "", `run ${run}`))));
    tabs.hidden = this.reel.films[0].title === "";
    wireTabs(tabs, (index) => this.load(this.reel.films[index]));
    keepDrawn(this.screen, () => this.draw());
  }

  /** @param {string} name */
  button(name) {
    return part(this.root, `[data-do=${name}]`, HTMLButtonElement);
  }

  wireControls() {
    /** @param {number} frames */
    const step = (frames) => this.show(this.timeline.index + frames, frames === 1);
    const toggle = () => this.setPlaying(!this.isPlaying);
    this.button("back").onclick = () => step(-1);
    this.button("step").onclick = () => step(1);
    this.button("play").onclick = toggle;
    this.button("speed").onclick = () => {
      this.speed = SPEEDS[(SPEEDS.indexOf(this.speed) + 1) % SPEEDS.length];
      this.button("speed").textContent = `${this.speed}×`;
    };
    this.button("zoom").onclick = () => {
      this.zoom = !this.isZoomed;
      this.draw();
    };
    this.slider.oninput = () => this.show(this.slider.valueAsNumber, false);
    const keys = new Map([
      [" ", toggle],
      ["ArrowLeft", () => step(-1)],
      ["ArrowRight", () => step(1)],
      ["PageUp", () => step(-10)],
      ["PageDown", () => step(10)],
      ["Home", () => step(-Infinity)],
      ["End", () => step(Infinity)],
    ]);
    this.root.onkeydown = (event) => {
      const isForButton = event.key === " " && event.target instanceof HTMLButtonElement;
      const act = keys.get(event.key);
      if (!act || isForButton || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      act();
    };
  }

  wireBoard() {
    /** @param {number | undefined} id */
    const pick = (id) => {
      this.picked = id === this.picked ? undefined : id;
      this.tell();
      this.draw();
    };
    /** @param {MouseEvent} event */
    const under = (event) => {
      const board = this.board;
      const tile = board instanceof MapBoard ? board.layout.tileAt(event) : undefined;
      /** @param {Unit} unit */
      const isUnder = ({ at }) =>
        board instanceof MapBoard ? String(at) === String(tile) : Math.abs(board.foot(at)[0] - event.offsetX) < board.size / 2;
      return { tile, unit: [...this.timeline.units.values()].filter(isHere).find(isUnder) };
    };
    this.canvas.onclick = (event) => pick(under(event).unit?.id);
    this.canvas.onmousemove = (event) => {
      const { tile, unit } = under(event);
      const lines = [unit && `${unit.label}: ${unit.hp}/${unit.max_hp} hp`, tile && describeTile(this.board.scene, tile)];
      this.canvas.title = lines.filter(Boolean).join("\n");
    };
    part(this.root, ".roster > div", HTMLElement).onclick = ({ target }) => {
      const id = target instanceof Element && target.closest("button")?.dataset.unit;
      if (id) pick(Number(id));
    };
  }

  get board() {
    return this.boards[Number(Boolean(this.timeline.frame.duel))];
  }

  get moment() {
    const isMoving = !stillness.matches;
    return this.timeline.moment(isMoving ? this.progress : 1, this.picked, this.isPlaying && isMoving);
  }

  /** @param {Film} film */
  load(film) {
    this.timeline = new Timeline(film, this.reel.ticks_a_round);
    this.picked = undefined;
    this.slider.max = String(this.timeline.last);
    showKey(part(this.root, ".key", HTMLElement), this.reel.scenes[0], film);
    this.show(0, false);
  }

  /**
   * Pauses on a frame.
   * @type {(index: number, isAnimated: boolean) => void}
   */
  show(index, isAnimated) {
    const before = this.timeline.index;
    this.timeline.seek(index);
    this.progress = isAnimated && this.timeline.index > before && this.timeline.frame.turn ? 0 : 1;
    this.setPlaying(false);
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    if (isPlaying && this.timeline.index === this.timeline.last) this.timeline.seek(0);
    this.isPlaying = isPlaying;
    this.button("play").ariaLabel = isPlaying ? "Pause" : "Play";
    this.tell();
    cancelAnimationFrame(this.animation);
    this.animate(performance.now(), 0);
  }

  /** @type {(now: number, elapsed: number) => void} */
  animate(now, elapsed) {
    const { timeline } = this;
    const before = timeline.index;
    // A page that was out of sight does not leap ahead.
    let played = this.progress * timeline.milliseconds + clamp(elapsed, 0, 100) * (this.isPlaying ? this.speed : 2);
    while (this.isPlaying && played >= timeline.milliseconds && timeline.index < timeline.last) {
      played -= timeline.milliseconds;
      timeline.advance();
    }
    this.progress = Math.min(1, played / timeline.milliseconds);
    if (this.isPlaying && this.progress === 1) return this.setPlaying(false);
    if (timeline.index !== before) this.tell();
    this.draw();
    if (this.progress < 1) this.animation = requestAnimationFrame((later) => this.animate(later, later - now));
  }

  /** Puts the frame into words. */
  tell() {
    const { root, timeline, moment } = this;
    const { film, frame, index, last } = timeline;
    const actor = frame.turn && film.cast[frame.turn.actor].label;
    const when = frame.tick === undefined ? actor && `${actor}'s turn` : `tick ${frame.tick}`;
    const heading = [film.headings[frame.heading], index === last ? film.outcome : when].filter(Boolean).join(" · ");
    part(root, ".heading strong", HTMLElement).textContent = this.slider.ariaValueText = heading;
    part(root, ".heading span", HTMLElement).textContent = `${index} / ${last}`;
    this.slider.value = String(index);
    showThinking(part(root, ".thinking", HTMLElement), moment);
    showLog(part(root, ".log ol", HTMLElement), timeline);
    showRoster(part(root, ".roster > div", HTMLElement), moment);
  }

  draw() {
    const { board, moment } = this;
    const [scene, width] = [this.reel.scenes[0], this.screen.clientWidth];
    const room = clamp(innerHeight - 200, 300, 600);
    const whole = new Layout(scene, scene, width, room);
    this.isZoomed = this.zoom ?? whole.size < LEAST_TILE;
    this.button("zoom").hidden = scene.lane || whole.size >= ZOOMED_TILE * 0.8;
    this.button("zoom").textContent = this.isZoomed ? "Fit" : "Zoom";
    // A duel takes the map's place, so that the page does not jump.
    const laneHeight = scene.lane ? clamp(width * 0.3, 200, 320) : whole.height;
    const focus = (moment.chosen ?? moment.units.find(isHere))?.at;
    board.frame(width, board.scene.lane ? laneHeight : room, focus, this.isZoomed);
    board.draw(moment);
  }
}
