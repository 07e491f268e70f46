// Without this script the page is a plain list of every position.
const steps = all(".step");
const mainLine = steps.filter((step) => !step.dataset.line);
let current;
let frame = 0;
let whose = "";
const views = { arrows: true, best: true, after: false, flipped: false };

const part = (selector) => current.closest(".match").querySelector(selector);
const isLow = () => innerHeight <= 480;
const parentOf = (step) => document.getElementById(step.dataset.parent);
const inMainLine = (step) => (step.dataset.line ? inMainLine(parentOf(step)) : step);

function draw(step, number) {
  frame = number;
  drawFrame(step, number);
  const options = optionsOf(step);
  for (const stage of all("[data-frame]", step)) {
    // The reply stays, or the plays under it would move as they are clicked.
    stage.hidden = !stage.closest(".reply") && options[stage.dataset.frame] !== playOf(options[number]);
    stage.ariaCurrent = +stage.dataset.frame === number ? "step" : null;
  }
  if (step.querySelector(".reply [aria-current]")) step.dataset.shows = "other";
  const stages = all("[data-frame]:not([hidden])", step);
  const at = stages.findIndex((stage) => stage.ariaCurrent);
  const whole = stages.length ? `Step through it: ${stages.length} step${stages[1] ? "s" : ""}.` : "";
  const told = part(".told");
  if (told) told.textContent = at < 0 ? whole : `${at + 1} of ${stages.length}: ${stages[at].firstChild.textContent}`;
}

function drawOption(name) {
  const options = optionsOf(current);
  draw(current, options.indexOf(views.after && options.includes(`${name}+`) ? `${name}+` : name));
}

// Past either end of a side line lies the move that it replaces.
function neighbour(by) {
  const line = steps.filter((step) => step.dataset.line === current.dataset.line);
  return line[line.indexOf(current) + by] ?? parentOf(current);
}

// Past either end of a play's actions lies the next turn, or the last.
function stage(by) {
  const options = optionsOf(current);
  if (options[frame].endsWith("+")) frame = options.indexOf(playOf(options[frame]));
  if (options[frame + by] === options[frame]) {
    draw(current, frame + by);
    return current.querySelector(".reply [aria-current]")?.scrollIntoView({ block: "nearest" });
  }
  const step = neighbour(by);
  go(step, false);
  if (step && by < 0) draw(step, optionsOf(step).lastIndexOf("played"));
}

function setView(name, on) {
  views[name] = on;
  for (const box of all(`[data-view=${name}]`)) box.checked = on;
  document.body.classList.toggle("no-arrows", !views.arrows);
  document.body.classList.toggle("no-best", !views.best);
  document.body.classList.toggle("flipped", views.flipped);
  if (name === "after") drawOption(playOf(optionsOf(current)[frame]));
}

async function copy(what) {
  const text = what === "link" ? `${location.href.split("#")[0]}#${current.id}` : current.dataset.position;
  try {
    await navigator.clipboard.writeText(text);
    part(".copied").textContent = `The ${what} is copied.`;
  } catch {
    prompt(`Copy the ${what} from here.`, text);
  }
}

function fit() {
  const above = part(".viewer").getBoundingClientRect().top + scrollY;
  // With more than this above the board, or on a low screen, the page scrolls to it instead.
  part(".viewer").style.setProperty("--above", `${above < innerHeight / 4 && !isLow() ? above : 8}px`);
}

// Scrolls no further than it takes to see the board, the buttons, the play, the verdict and the reply.
function reveal() {
  const box = (element) => element.getBoundingClientRect();
  const wanted = [part(".console"), ...all(".board, h3, .played, .fault, .caution, .verdict, .reply, .rank", current)];
  const bottom = Math.max(...wanted.map((element) => box(element).bottom)) + 6;
  const astray = part(".astray");
  const top = box(astray.hidden ? part(".viewer") : astray).top;
  scrollBy(0, Math.min(top, Math.max(bottom - innerHeight, 0)));
}

function show(step) {
  const focused = document.activeElement;
  for (const old of all(".current")) old.classList.remove("current");
  for (const old of all("a[aria-current]")) old.removeAttribute("aria-current");
  for (const notice of all(".astray")) notice.hidden = true;
  if (current) draw(current, 0);
  current = step;
  drawOption("played");
  const game = step.closest(".game");
  for (const each of [step, game, game.closest(".match")]) each.classList.add("current");
  fit();
  part(".copied").textContent = "";
  part("[data-copy=position]").disabled = !step.dataset.position;
  const tab = part(`.tabs a[href="#${game.id}"]`);
  tab.ariaCurrent = "true";
  tab.parentNode.scrollLeft = tab.offsetLeft - tab.parentNode.firstElementChild.offsetWidth - 6;
  for (const entry of all(`:is(.transcript, .worst) a[href="#${step.id}"]`)) entry.ariaCurrent = "step";
  const list = game.querySelector(".transcript");
  list.scrollTop = list.querySelector("[aria-current]").offsetTop - list.clientHeight / 2;
  game.querySelector(".cursor")?.setAttribute("transform", `translate(${step.dataset.x} 0)`);
  // What had the focus may have gone with its step, its match or the list of mistakes.
  if (focused.matches(".next-worst, .worst a")) {
    (step.querySelector(".next-worst") ?? step.querySelector("h3 a")).focus({ preventScroll: true });
  } else if (focused !== document.body && !focused.getClientRects().length) {
    part(`[data-go="${focused.dataset.go ?? "next"}"]`).focus({ preventScroll: true });
  }
}

// A jump gets an entry in the history, and so does a step into another game.
function go(step, jump) {
  if (!step) return;
  const isAtList = location.hash.endsWith("-worst");
  const remembered = isAtList || (step !== current && (jump || step.closest(".game") !== current.closest(".game")));
  history[remembered ? "pushState" : "replaceState"](null, "", `#${step.id}`);
  show(step);
  reveal();
}

function stepAt(name) {
  const target = document.getElementById(name.toLowerCase().replace(/^m1-(?=g)/, ""));
  const within = target?.matches(".summary") ? target.closest(".match") : target;
  return within?.closest(".step") ?? within?.querySelector(".step");
}

// The list has its own entry in the history, so that Back returns to it from a mistake.
function rememberList(list) {
  if (location.hash !== `#${list.id}`) history.pushState(null, "", `#${list.id}`);
}

function showList(list) {
  if (!current || !list.closest(".match.current")) show(stepAt(list.id));
  const entry = list.querySelector("[aria-current]") ?? list.querySelector(".worst a");
  list.scrollIntoView();
  entry?.focus({ preventScroll: true });
  entry?.scrollIntoView({ block: "nearest" });
}

// A link to nothing leads to as much of it as there is, and says so.
function follow() {
  const name = location.hash.slice(1);
  const list = document.getElementById(name);
  if (list?.matches(".summary")) return showList(list);
  const words = name.split("-");
  const nearest = words.map((_, cut) => stepAt(words.slice(0, words.length - cut).join("-"))).find(Boolean);
  show(nearest ?? steps[0]);
  if (name && !stepAt(name)) {
    const place = current.closest(".game").dataset.place;
    part(".astray").textContent = `There is no #${name.slice(0, 40)} on this page. This is ${place}.`;
    part(".astray").hidden = false;
    fit();
  }
  if (name || isLow()) reveal();
}

const isWanted = (step) => step.classList.contains("notable") && [step.dataset.player, ""].includes(whose);
const ofGame = () => mainLine.filter((step) => step.closest(".game") === current.closest(".game"));
const place = () => mainLine.indexOf(inMainLine(current));
const moves = {
  first: () => go(ofGame()[0], true),
  back: () => go(neighbour(-1), false),
  next: () => go(neighbour(1), false),
  last: () => go(ofGame().pop(), true),
  earlier: () => go(mainLine.slice(0, place()).findLast(isWanted), true),
  later: () => go(mainLine.slice(place() + 1).find(isWanted), true),
};
const keys = { home: "first", arrowleft: "back", arrowright: "next", end: "last", p: "earlier", n: "later" };
const viewKeys = { a: "arrows", b: "best", v: "after", f: "flipped" };

if (steps.length) {
  history.scrollRestoration = "manual";
  follow();
  // The browser scrolls to a link's target by itself, once the page is there.
  const arrive = () => (scrollTo(0, 0), follow());
  addEventListener("load", () => location.hash && arrive());
  addEventListener("hashchange", arrive);
  addEventListener("resize", fit);
  addEventListener("beforeprint", () => all(".notice").forEach((notice) => (notice.open = true)));
  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const key = event.key.toLowerCase();
    if (event.target.matches?.("select") && ["arrowup", "arrowdown"].includes(key)) return;
    const by = (part(".staging") || current.querySelector("[data-frame]")) && { arrowup: -1, arrowdown: 1 }[key];
    if (by) stage(by);
    else if (Object.hasOwn(keys, key)) moves[keys[key]]();
    else if (Object.hasOwn(viewKeys, key)) setView(viewKeys[key], !views[viewKeys[key]]);
    else return;
    event.preventDefault();
  });
  addEventListener("change", ({ target }) => {
    if (target.dataset.view) return setView(target.dataset.view, target.checked);
    whose = target.value;
    for (const menu of all(".whose")) menu.value = whose;
  });
  addEventListener("click", (event) => {
    const target = event.target.closest("a[href^='#'], [data-go], [data-copy], [data-stage], [data-frame], button.option, .board");
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const name = target.getAttribute("href")?.slice(1);
    if (target.closest(".worst")) rememberList(target.closest(".summary"));
    if (name?.endsWith("-worst")) {
      rememberList(document.getElementById(name));
      showList(document.getElementById(name));
    } else if (target.matches(".next-worst")) {
      history.replaceState(null, "", `#${name}`);
      follow();
    } else if (name) go(stepAt(name), true);
    else if (target.dataset.copy) copy(target.dataset.copy);
    else if (target.matches(".option")) drawOption(target.dataset.option);
    else if (target.dataset.frame) draw(current, +target.dataset.frame);
    else if (target.dataset.stage) stage(+target.dataset.stage);
    else if (target.dataset.go) moves[target.dataset.go]();
    else {
      const box = target.getBoundingClientRect();
      moves[event.clientX < box.left + box.width / 3 ? "back" : "next"]();
    }
  });
}
