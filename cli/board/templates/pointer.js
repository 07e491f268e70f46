// Pointing at the board with a mouse or a finger: by two clicks, or by dragging.
import { noteDrop } from "./slides.js";

const board = document.getElementById("board");
const ghost = document.getElementById("ghost");
const LEAST_DRAG = 6;

const targetAt = ({ clientX, clientY }) => document.elementFromPoint(clientX, clientY)?.closest("[data-point]")?.dataset;

export function watchPointer(send) {
  let pressed;
  const letGo = () => {
    pressed = undefined;
    document.body.classList.remove("dragging");
  };
  board.addEventListener("pointerdown", (event) => {
    const target = targetAt(event);
    if (!target || event.button || !event.isPrimary) return;
    pressed = { ...target, x: event.clientX, y: event.clientY, isDragged: false };
    // The drawing under the pointer is replaced as soon as the server answers.
    board.setPointerCapture(event.pointerId);
  });
  board.addEventListener("pointermove", (event) => {
    if (!pressed?.piece) return;
    if (!pressed.isDragged && Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > LEAST_DRAG) {
      const [shape, colour] = pressed.piece.split(" ");
      ghost.firstChild.setAttribute("href", `#${shape}`);
      ghost.firstChild.setAttribute("class", colour);
      ghost.style.width = `${Math.max(board.clientWidth / 16, 36)}px`;
      document.body.classList.add("dragging");
      pressed.isDragged = true;
      send({ act: "lift", value: pressed.point });
    }
    ghost.style.translate = `calc(${event.clientX}px - 50%) calc(${event.clientY}px - 50%)`;
  });
  board.addEventListener("pointerup", (event) => {
    const target = targetAt(event);
    if (pressed && !pressed.isDragged) send({ act: "point", value: pressed.point });
    else if (pressed && target) {
      noteDrop();
      send({ act: "drop", value: target.point });
    }
    letGo();
  });
  // A quick drag would otherwise count as a fling, and the next tap would only stop that.
  board.addEventListener("touchstart", (event) => event.target.dataset.point && event.preventDefault(), { passive: false });
  board.addEventListener("pointercancel", letGo);
  board.addEventListener("keydown", (event) => {
    const { point } = event.target.dataset;
    if (point && [" ", "Enter"].includes(event.key) && !event.repeat) send({ act: "point", value: point });
  });
  addEventListener("keydown", ({ key }) => {
    const held = key === "Escape" && board.querySelector(".held");
    if (held) send({ act: "release" });
  });
}
