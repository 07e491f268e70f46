// Shows what the server sends, and sends it what is clicked. No rule of the game is known here.
import { showFilm, skipFilm } from "./film.js";
import { restoreFocus } from "./keys.js";
import { watchPointer } from "./pointer.js";
import { drawBoard } from "./slides.js";

const $ = (id) => document.getElementById(id);
let latest = { version: -1 };
let shown = { regions: {} };
let filmSeen;
let isBusy = false;
let queue = Promise.resolve();

async function fetched(path, options) {
  const response = await fetch(path, options);
  if (!response.ok) throw new Error(await response.text());
  $("gone").hidden = true;
  return response.json();
}

function draw(view) {
  const [focused, held] = [document.activeElement.id, document.querySelector(".held")?.id];
  for (const [id, html] of Object.entries(view.regions)) {
    if (html === shown.regions[id]) continue;
    if (id === "board") drawBoard(html);
    else $(id).innerHTML = html;
    if (id === "turns") $(id).scrollTop = ($(id).querySelector("[aria-current]")?.offsetTop ?? 1e6) - 60;
  }
  shown = { ...view, regions: { ...shown.regions, ...view.regions } };
  document.body.dataset.version = view.version;
  restoreFocus(focused, held);
}

// A film holds the later views back, until it has been shown or skipped.
async function play(after) {
  isBusy = true;
  try {
    await showFilm((await fetched(`film?after=${after}`)).frames);
  } finally {
    isBusy = false;
    delete shown.regions.board;
  }
  receive(latest);
}

function receive(view) {
  if (view.version < latest.version) return;
  latest = view;
  filmSeen ??= view.film;
  if (isBusy) return;
  if (view.film <= filmSeen) return draw(view);
  const after = filmSeen || 1;
  filmSeen = view.film;
  if (view.regions.start === "") $("start").innerHTML = shown.regions.start = "";
  play(after).catch(sayGone);
}

function sayGone() {
  $("gone").hidden = false;
}

// Actions go in the order in which they were made, each for the table that was then in sight.
function send(fields, step = shown.step) {
  const body = new URLSearchParams({ ...fields, step });
  queue = queue.then(() => fetched("act", { method: "POST", body })).then((view) => (receive(view), view), sayGone);
  return queue;
}

// A browser allows few connections to one server, so a hidden tab does not hold one.
async function follow() {
  for (;;) {
    try {
      if (!document.hidden || latest.version < 0) receive(await fetched(latest.version < 0 ? "view" : `view?after=${latest.version}`));
      else await new Promise((done) => document.addEventListener("visibilitychange", done, { once: true }));
    } catch {
      sayGone();
      await new Promise((done) => setTimeout(done, 2000));
    }
  }
}

let firstStep;
addEventListener("click", ({ target, detail }) => {
  // The second click of a double click is for the same table as the first, and so does no harm.
  if (detail < 2) firstStep = shown.step;
  if (isBusy) return detail < 2 && skipFilm();
  if (target.closest("#replay")) return play(0).catch(sayGone);
  const { act, value = "" } = target.closest("[data-act]:not(form)")?.dataset ?? {};
  if (act) send({ act, value }, firstStep);
});
addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const view = await send({ ...Object.fromEntries(new FormData(form)), act: form.dataset.act });
  if (view?.done) form.reset();
});
watchPointer(send);
follow();
