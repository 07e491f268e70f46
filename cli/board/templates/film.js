// Plays the opponent's turn one step at a time.
import { drawBoard } from "./slides.js";

let wake;
let isSkipped;

export function skipFilm() {
  isSkipped = true;
  wake?.();
}

export async function showFilm(frames) {
  const caption = document.getElementById("caption");
  isSkipped = false;
  caption.textContent = "";
  document.body.classList.add("showing");
  for (const [svg, words] of frames) {
    if (isSkipped) break;
    // New words take time to read.
    const pause = words === caption.textContent ? 520 : Math.min(450 + 16 * words.length, 2000);
    caption.textContent = words;
    drawBoard(svg);
    await new Promise((done) => setTimeout((wake = done), pause));
  }
  document.body.classList.remove("showing");
}
