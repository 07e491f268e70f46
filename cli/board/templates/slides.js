// Replaces the board, and slides each piece from where it lay on the last one.
const board = document.getElementById("board");
const MOST_SLIDES = 16;
let isDropped = false;

// A piece that was dragged is already where it belongs.
export const noteDrop = () => (isDropped = true);

const piecesOn = () => JSON.parse(board.firstElementChild?.dataset.pieces ?? "[]");

// The pieces of one list that the other lacks, by colour, place and face.
function missing(pieces, others) {
  const keys = others.map((piece) => `${piece.slice(0, 3)}`);
  return pieces.filter((piece) => {
    const at = keys.indexOf(`${piece.slice(0, 3)}`);
    return at < 0 || !keys.splice(at, 1);
  });
}

export function drawBoard(svg) {
  const before = piecesOn();
  board.innerHTML = svg;
  const after = piecesOn();
  const [gone, come] = [missing(before, after), missing(after, before)];
  const isStill = isDropped || come.length > MOST_SLIDES || matchMedia("(prefers-reduced-motion)").matches;
  isDropped &&= !come.length;
  for (const [colour, place, face, x, y] of isStill ? [] : come) {
    const at = gone.findIndex(([c, p, f]) => c === colour && p !== place && (f === face || !f || !face));
    const [, , , fromX, fromY] = at < 0 ? [] : gone.splice(at, 1)[0];
    const piece = board.querySelector(`use[x="${x}"][y="${y}"], use[transform^="translate(${x} ${y})"]`);
    const frames = at < 0 ? { opacity: [0.2, 1] } : { translate: [`${fromX - x}px ${fromY - y}px`, "0 0"] };
    piece?.animate(frames, { duration: 260, easing: "ease-out" });
  }
}
