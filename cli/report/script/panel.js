// The words beside the board: the AI's reasons, the log and the roster.

const LOG_LINES = 40;
const ROSTER_UNITS = 200;
const WEIGHTY_EVENTS = new Set(["died", "ended", "wave_began", "stalled", "alert_changed", "duel_began", "caught"]);

/** @type {(root: Element, moment: Moment) => void} */
function showThinking(root, { film, frame, chosen }) {
  const steps = film.decisions[chosen?.decision ?? -1]?.map((step) => film.steps[step]) ?? [];
  const items = steps.map(({ deed, path, reason, formula, rolls }) => {
    const why = element("small", "", ...prose(reason ?? ""), ...(formula ? [": ", element("code", "", formula)] : []));
    why.append(rolls && ` ${rolls}`);
    return element("li", reason ? "" : "chosen", element("b", "", deed), element("code", "", path), why);
  });
  const lines = frame.turn?.actor === chosen?.id ? (frame.log ?? []).map((line) => film.lines[line]) : [];
  const asides = lines.filter(([event]) => event === "overruled").map(([, text]) => element("li", "aside", text));
  if (!items.length) asides.push(element("li", "aside", chosen ? "It has yet to decide." : "Step on, or pick a unit."));
  const name = chosen && (chosen.name && !chosen.label.startsWith(chosen.name.toLowerCase()) ? `${chosen.label} (${chosen.name})` : chosen.label);
  part(root, "h4", HTMLElement).textContent = name ? `Why ${name} did that` : "The AI's reasons";
  const list = part(root, "ol", HTMLElement);
  list.replaceChildren(...items, ...asides);
  list.scrollTop = list.scrollHeight;
}

/** @type {(list: Element, timeline: Timeline) => void} */
function showLog(list, { film, index }) {
  /** @type {HTMLElement[]} */
  const items = [];
  for (let earlier = index; earlier >= 0 && items.length < LOG_LINES; earlier--) {
    const { log = [], skipped } = film.frames[earlier];
    const age = earlier === index ? "now" : "";
    const lines = log.map((line) => {
      const [event, text, rolls] = film.lines[line];
      return element("li", `${age} ${WEIGHTY_EVENTS.has(event) ? "weighty" : ""}`, text, element("small", "", rolls));
    });
    if (skipped) lines.unshift(element("li", `${age} weighty`, `${skipped.toLocaleString("en")} turns are left out here`));
    items.unshift(...lines);
  }
  list.replaceChildren(...items);
  list.scrollTop = list.scrollHeight;
}

/**
 * Buttons are kept from frame to frame, so that one can be pressed, or hold the focus, during play.
 * @type {(list: Element, moment: Moment) => void}
 */
function showRoster(list, { units, chosen }) {
  const listed = units.slice(0, ROSTER_UNITS);
  while (list.children.length > listed.length) list.lastElementChild?.remove();
  listed.forEach((unit, index) => {
    const parts = () => [element("i", ""), element("span", ""), element("small", "")];
    const button = list.children[index] ?? list.appendChild(element("button", "", ...parts()));
    const [token, label, hp] = button.children;
    button.className = unit.presence;
    button.setAttribute("data-unit", String(unit.id));
    button.setAttribute("aria-pressed", String(unit.id === chosen?.id));
    button.setAttribute("title", [unit.name, unit.side, tagsOf(unit)].filter(Boolean).join(", "));
    token.className = `token ${unit.side}`;
    label.textContent = unit.label;
    hp.textContent = unit.presence === "dead" ? "dead" : `${unit.hp}/${unit.max_hp}`;
  });
}

/** @type {(list: Element, scene: Scene, film: Film) => void} */
function showKey(list, scene, film) {
  const hasTurns = film.frames.some((frame) => frame.turn);
  const hasBots = film.looks.some((look) => look.duty);
  /** @type {[isUsed: unknown, look: string, words: string][]} */
  const entries = [
    [hasTurns, "player", "can move here"],
    [hasTurns, "threat", "can attack here"],
    [hasBots, "patrolling", "sight on patrol"],
    [hasBots, "enemy", "in a search"],
    [hasBots, "bad", "in combat"],
    [scene.exit.length, "ally", "the goal"],
    [scene.points.length, "odd", "placed point"],
    [croppingOf(scene), "quiet", croppingOf(scene)],
    [film.crowded, "quiet", "Too many units to show them all"],
    [film.frames.some((frame) => frame.skipped), "quiet", "The middle of this long run is left out"],
  ];
  list.replaceChildren(...entries.filter(([isUsed]) => isUsed).map(([, look, words]) => element("li", look, words)));
}
