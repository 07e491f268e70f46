// Playing by keyboard alone.
let usesKeys = false;

const all = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.getClientRects().length);
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

// What had the focus may have been replaced, or may no longer be the next thing to do.
export function restoreFocus(focused, held) {
  if (!usesKeys || document.activeElement !== document.body) return;
  const [same, lifted] = [focused, held].map((id) => `[id="${CSS.escape(id ?? "")}"]`);
  const wanted = [`button${same}`, `.lands${same}`, "[id^=do-way]", ".lands", "#main .first"];
  wanted.push(`.source${lifted}`, `.source${same}`, ".source", "#choices button");
  wanted.flatMap(all)[0]?.focus({ preventScroll: true });
}

addEventListener("pointerdown", () => (usesKeys = false));
addEventListener("keydown", (event) => {
  const { key, target } = event;
  usesKeys = true;
  if (event.altKey || event.ctrlKey || event.metaKey || target.closest("form")) return;
  if (document.body.matches(".showing")) return document.body.click();
  const isOwnKey = [" ", "Enter"].includes(key) && target.matches("button, summary, .target");
  const button = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key.toLowerCase() === key.toLowerCase());
  const stops = all(".target[tabindex], #choices button, #main button");
  // A key that is held down would confirm one turn after another.
  if (isOwnKey) return (event.repeat || target.matches(".target")) && event.preventDefault();
  if (button && (!event.repeat || key in ARROWS)) button.click();
  else if (key in ARROWS) stops.at((stops.indexOf(target) + ARROWS[key]) % stops.length)?.focus();
  else return;
  event.preventDefault();
});
