// Without this script the page is a plain list of every position.
const steps = [...document.querySelectorAll(".step")];
let current;

function draw(step, option) {
  for (const play of step.querySelectorAll(".play")) {
    play.classList.toggle("shown", play.dataset.option === option);
  }
  for (const row of step.querySelectorAll("button.option")) {
    row.setAttribute("aria-pressed", row.dataset.option === option);
  }
}

function show(step) {
  if (!step) return;
  for (const old of document.querySelectorAll(".current")) old.classList.remove("current");
  for (const old of document.querySelectorAll("[aria-current]")) old.removeAttribute("aria-current");
  if (current) draw(current, "played");
  current = step;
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
    if (!Object.hasOwn(keys, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(moves[keys[event.key]]());
  });
  addEventListener("click", (event) => {
    const target = event.target.closest("a[href^='#'], [data-go], button.option, .board");
    if (!target) return;
    event.preventDefault();
    if (target.matches("a")) go(stepAt(target.getAttribute("href")));
    else if (target.matches(".option")) draw(current, target.dataset.option);
    else if (target.dataset.go) go(moves[target.dataset.go]());
    else {
      const box = target.getBoundingClientRect();
      go(moves[event.clientX < box.left + box.width / 3 ? "back" : "next"]());
    }
  });
}
