// Without this script the page is a plain list of every position.
const steps = [...document.querySelectorAll(".step")];
let current;
let frame = 0;

// A frame is one picture of a turn: a whole play, or one of its actions.
const optionsOf = (step) => step.querySelector(".board")?.dataset.options.split(" ") ?? ["played"];

function draw(step, number) {
  frame = number;
  const options = optionsOf(step);
  for (const part of step.querySelectorAll("[data-in]")) {
    part.classList.toggle("unseen", !part.dataset.in.split(" ").includes(`${number}`));
  }
  for (const row of step.querySelectorAll("button.option")) {
    row.setAttribute("aria-pressed", row.dataset.option === options[number]);
  }
  for (const stage of step.querySelectorAll("[data-frame]")) {
    stage.hidden = options[stage.dataset.frame] !== options[number];
    stage.ariaCurrent = +stage.dataset.frame === number ? "step" : null;
  }
  const told = step.closest(".game").querySelector(".told");
  const stages = [...step.querySelectorAll("[data-frame]:not([hidden])")];
  const at = stages.findIndex((stage) => stage.ariaCurrent);
  const whole = stages.length ? `The whole turn: ${stages.length} action${stages[1] ? "s" : ""}.` : "";
  if (told) told.textContent = at < 0 ? whole : `${at + 1} of ${stages.length}: ${stages[at].firstChild.textContent}`;
}

// Past either end of a play's actions lies the next turn, or the last.
function stage(by) {
  const options = optionsOf(current);
  if (options[frame + by] === options[frame]) return draw(current, frame + by);
  const step = steps[steps.indexOf(current) + by];
  go(step);
  if (step && by < 0) draw(step, optionsOf(step).lastIndexOf("played"));
}

function showArrows(shown) {
  document.body.classList.toggle("no-arrows", !shown);
  for (const box of document.querySelectorAll(".arrows")) box.checked = shown;
}

function show(step) {
  if (!step) return;
  for (const old of document.querySelectorAll(".current")) old.classList.remove("current");
  for (const old of document.querySelectorAll("[aria-current]")) old.removeAttribute("aria-current");
  if (current) draw(current, 0);
  current = step;
  draw(step, 0);
  const game = step.closest(".game");
  for (const part of [step, game, game.closest(".match")]) part.classList.add("current");
  document.querySelector(`.games a[href="#${game.id}"]`).setAttribute("aria-current", "true");

  const list = game.querySelector(".transcript");
  const entry = list.querySelector(`a[href="#${step.id}"]`);
  entry.setAttribute("aria-current", "step");
  list.scrollTop = entry.offsetTop - list.clientHeight / 2;
  game.querySelector(".cursor")?.setAttribute("transform", `translate(${step.dataset.x} 0)`);
}

function go(step) {
  if (!step) return;
  show(step);
  history.replaceState(null, "", `#${step.id}`);
}

function stepAt(hash) {
  const target = document.getElementById(hash.slice(1));
  return target?.matches(".step") ? target : target?.querySelector(".step");
}

const notable = (step) => step.classList.contains("notable");
const ofGame = () => [...current.closest(".game").querySelectorAll(".step")];
const moves = {
  first: () => ofGame()[0],
  back: () => steps[steps.indexOf(current) - 1],
  next: () => steps[steps.indexOf(current) + 1],
  last: () => ofGame().pop(),
  earlier: () => steps.slice(0, steps.indexOf(current)).reverse().find(notable),
  later: () => steps.slice(steps.indexOf(current) + 1).find(notable),
};
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last", p: "earlier", n: "later" };

if (steps.length) {
  show(stepAt(location.hash) ?? steps[0]);

  addEventListener("hashchange", () => show(stepAt(location.hash)));
  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const by = current.closest(".game").querySelector(".staging") && { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (by) stage(by);
    else if (Object.hasOwn(keys, event.key)) go(moves[keys[event.key]]());
    else if (event.key.toLowerCase() === "a") showArrows(document.body.classList.contains("no-arrows"));
    else return;
    event.preventDefault();
  });
  addEventListener("change", (event) => showArrows(event.target.checked));
  addEventListener("click", (event) => {
    const target = event.target.closest("a[href^='#'], [data-go], [data-stage], [data-frame], button.option, .board");
    if (!target) return;
    event.preventDefault();
    if (target.matches("a")) go(stepAt(target.getAttribute("href")));
    else if (target.matches(".option")) draw(current, optionsOf(current).indexOf(target.dataset.option));
    else if (target.dataset.frame) draw(current, +target.dataset.frame);
    else if (target.dataset.stage) stage(+target.dataset.stage);
    else if (target.dataset.go) go(moves[target.dataset.go]());
    else {
      const box = target.getBoundingClientRect();
      go(moves[event.clientX < box.left + box.width / 3 ? "back" : "next"]());
    }
  });
}
