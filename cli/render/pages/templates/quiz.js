// Without this script the quiz still opens by stages, but marks no answer.
const drawOption = (question, name) => drawFrame(question, Math.max(optionsOf(question).indexOf(name), 0));

for (const question of all(".question")) drawFrame(question, 0);

addEventListener("click", (event) => {
  const button = event.target.closest("button[data-option]");
  if (!button) return;
  const question = button.closest(".question");
  drawOption(question, button.dataset.option);
  if (!button.matches(".choice")) return;
  const right = +button.dataset.loss < {{ error }};
  const outcome = question.querySelector(".outcome");
  outcome.className = `outcome ${right ? "right" : "blunder"}`;
  const loses = +button.dataset.loss ? `loses ${button.dataset.loss}` : "is the best";
  outcome.textContent = `${right ? "Right" : "Wrong"}: ${button.textContent} ${loses}.`;
  question.querySelector(".answer").open = true;
  outcome.tabIndex = -1;
  outcome.focus({ preventScroll: true });
  const study = question.closest("article");
  const [good, given] = [".outcome.right", ".outcome:not(:empty)"].map((kind) => all(kind, study).length);
  study.querySelector(".score").textContent = `${good} of ${given} right`;
});
