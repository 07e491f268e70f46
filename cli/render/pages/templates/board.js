// A frame is one picture on a board: a whole play, or one of its actions.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const optionsOf = (scene) => scene.querySelector(".board")?.dataset.options.split(" ") ?? ["played"];
// The position after a play has the play's name and a plus.
const playOf = (option) => option.replace("+", "");

function drawFrame(scene, number) {
  for (const part of all("[data-in]", scene)) {
    part.classList.toggle("unseen", !part.dataset.in.split(" ").includes(`${number}`));
  }
  for (const row of all("button.option", scene)) {
    row.setAttribute("aria-pressed", row.dataset.option === playOf(optionsOf(scene)[number]));
  }
  const other = scene.querySelector("[aria-pressed=true]:not([data-option=played])");
  scene.dataset.shows = other ? (other.matches(".is-best") ? "best" : "other") : "";
}
