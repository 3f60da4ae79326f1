// A film's frames, added up into the board at any one of them.

const TURN_MILLISECONDS = 900;
/** In real time, how long a step and a flash are seen for, in rounds. */
const STEP_ROUNDS = 0.22;
const FLASH_ROUNDS = 0.6;

class Timeline {
  /**
   * @param {Film} film
   * @param {number} ticksARound
   */
  constructor(film, ticksARound) {
    this.film = film;
    this.ticksARound = ticksARound;
    this.index = -1;
    this.last = film.frames.length - 1;
    /** @type {Map<number, Unit>} */
    this.units = new Map();
    this.seek(0);
  }

  get frame() {
    return this.film.frames[this.index];
  }

  /** @param {number} wanted */
  seek(wanted) {
    const target = clamp(wanted, 0, this.last);
    if (target < this.index) {
      this.index = -1;
      this.units.clear();
    }
    while (this.index < target) this.advance();
  }

  advance() {
    const { film, units } = this;
    const frame = film.frames[++this.index];
    const isCut = frame.skipped || frame.duel !== film.frames[this.index - 1]?.duel;
    for (const [id, at, hp, facing, look, decision, sight] of frame.pieces ?? []) {
      const before = units.get(id);
      const isContinuous = before?.presence === "here" && !isCut;
      const hasMoved = !isContinuous || String(before.at) !== String(at);
      units.set(id, {
        ...film.cast[id],
        ...film.looks[look],
        ...{ id, at, hp, facing, decision, sight: sight === null ? [] : film.areas[sight] },
        presence: "here",
        from: !isContinuous ? at : hasMoved ? before.at : before.from,
        moved: hasMoved ? this.index : before.moved,
      });
    }
    for (const [id, isDead] of frame.gone ?? []) {
      const unit = units.get(id);
      if (unit?.placed) units.set(id, { ...unit, presence: isDead ? "dead" : "away", hp: isDead ? 0 : unit.hp });
      else units.delete(id);
    }
  }

  /** The ticks until the next frame, where both are in one stretch of real time. */
  get ticks() {
    const [now, next] = [this.frame, this.film.frames[this.index + 1]];
    return now.tick === undefined || next?.tick === undefined || next.skipped ? undefined : Math.max(0, next.tick - now.tick);
  }

  /** How long the frame plays. A round of real time is a second, but no lull is longer. */
  get milliseconds() {
    if (this.ticks !== undefined) return clamp((1000 * this.ticks) / this.ticksARound, 1, 1000);
    return this.frame.log?.length ? TURN_MILLISECONDS : TURN_MILLISECONDS / 3;
  }

  /**
   * @param {number} progress through the frame, from 0 to 1
   * @param {number | undefined} chosen
   * @param {boolean} isPlaying if not, everyone is seen on their tile
   * @returns {Moment}
   */
  moment(progress, chosen, isPlaying) {
    const { film, frame, index } = this;
    /**
     * The rounds of real time since a frame.
     * @param {number} earlier
     */
    const since = (earlier) => {
      const ticks = (frame.tick ?? NaN) + (isPlaying ? progress * (this.ticks ?? 0) : 0) - (film.frames[earlier].tick ?? NaN);
      return ticks >= 0 && film.frames[earlier].duel === frame.duel ? ticks / this.ticksARound : Infinity;
    };
    const isRealTime = frame.tick !== undefined;
    /** @type {[Flash, number][]} */
    const flashes = [];
    for (let earlier = index; isRealTime && earlier >= 0 && since(earlier) < FLASH_ROUNDS; earlier--) {
      // They stay on the ground where they happened, as the screen moves on.
      const shift = (frame.scroll ?? 0) - (film.frames[earlier - 1]?.scroll ?? 0);
      for (const [kind, from, at, words] of film.frames[earlier].flashes ?? []) {
        flashes.push([[kind, [from[0] - shift, from[1]], [at[0] - shift, at[1]], words], since(earlier) / FLASH_ROUNDS]);
      }
    }
    if (!isRealTime && progress > 0.45) for (const flash of frame.flashes ?? []) flashes.push([flash, (progress - 0.45) / 1.1]);

    /** @type {Moment["place"]} */
    const place = ({ id, from, at, moved }) => {
      if (isRealTime) return [from, at, isPlaying ? Math.min(1, since(moved) / STEP_ROUNDS) : 1];
      if (moved < index || progress >= 0.45) return [at, at, 1];
      const path = frame.turn?.actor === id && frame.turn.path.length > 1 ? frame.turn.path : [from, at];
      const along = (progress / 0.45) * (path.length - 1);
      return [path[Math.floor(along)], path[Math.ceil(along)], along % 1];
    };
    const [scroll, next] = [frame.scroll ?? 0, film.frames[index + 1]?.scroll ?? 0];
    const units = [...this.units.values()];
    return {
      ...{ film, frame, units, progress, place, flashes },
      chosen: this.units.get(chosen ?? frame.turn?.actor ?? -1) ?? (isRealTime ? units.find(isHere) : undefined),
      scroll: isPlaying && next === scroll + 1 ? scroll + progress : scroll,
    };
  }
}

/** @param {Unit} unit */
const isHere = (unit) => unit.presence === "here";
