// Without this script the quiz still opens by stages, but marks no answer.
const drawOption = (question, name) => drawFrame(question, Math.max(optionsOf(question).indexOf(name), 0));
const keyOf = (question) => `${location.pathname} ${question.dataset.key}`;

// A browser may allow no storage, and the quiz then lasts until it is reloaded.
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function showScore(quiz) {
  const count = (selector) => all(selector, quiz).length;
  const [right, doubtful, given] = [".right", ".doubtful", ":not(:empty)"].map((kind) => count(`.outcome${kind}`));
  const left = count(".question") - given;
  const score = `${right} of ${given} right${doubtful ? `, and ${doubtful} doubtful` : ""}`;
  quiz.querySelector(".score").textContent = given ? score : "";
  quiz.querySelector(".total span").textContent = left ? `So far you have ${score}, with ${left} to go.` : `Your final score is ${score}.`;
  quiz.querySelector(".total").hidden = !given;
}

// Somebody who only asks for the answer has made no choice.
function answer(question, choice) {
  const [outcome, best] = [".outcome", "[data-best]"].map((each) => question.querySelector(each));
  outcome.className = `outcome ${choice?.dataset.result ?? ""}`;
  outcome.textContent = choice?.dataset.words ?? `The best is ${best.textContent}.`;
  drawOption(question, (choice ?? best).dataset.option);
  for (const stage of all(".choices, .answer", question)) stage.open = true;
  stored((storage) => storage.setItem(keyOf(question), choice?.textContent ?? ""));
  showScore(question.closest("article"));
  return outcome;
}

function startAgain(quiz) {
  for (const question of all(".question", quiz)) {
    stored((storage) => storage.removeItem(keyOf(question)));
    Object.assign(question.querySelector(".outcome"), { className: "outcome", textContent: "" });
    for (const stage of all(".choices, .answer", question)) stage.open = false;
    drawFrame(question, 0);
  }
  showScore(quiz);
  quiz.querySelector(".question").scrollIntoView();
}

// On an upright phone the board stays at the top, and would cover the verdict.
function reveal(outcome) {
  const [box, board] = [outcome, outcome.closest(".question").querySelector(".board")].map((each) => each.getBoundingClientRect());
  const covered = board.right > box.left + 1 ? board.height : 0;
  scrollBy(0, Math.min(box.top - covered - 8, Math.max(box.bottom + 8 - innerHeight, 0)));
  outcome.focus({ preventScroll: true });
}

for (const question of all(".question")) {
  drawFrame(question, 0);
  const given = stored((storage) => storage.getItem(keyOf(question)));
  const choice = all(".choice", question).find((each) => each.textContent === given);
  if (choice || given === "") answer(question, choice);
}

addEventListener("click", (event) => {
  const button = event.target.closest("button[data-option], .answer > summary, .again");
  if (!button) return;
  event.preventDefault();
  const question = button.closest(".question");
  if (button.matches(".again")) startAgain(button.closest("article"));
  else if (button.matches(".option")) drawOption(question, button.dataset.option);
  else reveal(answer(question, button.matches(".choice") ? button : undefined));
});
