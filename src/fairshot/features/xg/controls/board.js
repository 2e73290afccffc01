// The attacking half, goal at the top. Pieces move by dragging or with the arrow keys; Python gets their places.
const SVG = "http://www.w3.org/2000/svg";
const LOOKS = { shooter: ["#2b83c9", 1.25], keeper: ["#009e73", 1.05], defender: ["#e07b00", 0.95], mate: ["#8a919c", 0.7] };
const KEYS = { ArrowUp: [0.5, 0], ArrowDown: [-0.5, 0], ArrowLeft: [0, 0.5], ArrowRight: [0, -0.5] };

export default function ({ data, parentElement, setStateValue }) {
  const pieces = data.pieces;
  const focused = parentElement.activeElement?.dataset.at;
  parentElement.querySelector("svg")?.remove();
  const add = (parent, tag, attributes) => {
    const element = parent.appendChild(document.createElementNS(SVG, tag));
    Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
    return element;
  };
  const svg = add(parentElement, "svg", { viewBox: `-1 -3 70 ${data.depth + 4}`, style: "width: 100%; touch-action: none" });
  add(svg, "path", { d: data.markings, fill: "none", stroke: "#8a919c", "stroke-width": 0.15 });
  const cone = add(svg, "polygon", { fill: "#2b83c9", opacity: 0.16 });
  const report = () => setStateValue("pieces", pieces);

  pieces.forEach((piece, at) => {
    const [fill, r] = LOOKS[piece.role];
    const name = piece.role === "mate" ? "team-mate" : piece.role;
    const dot = add(svg, "circle", { r, fill, tabindex: 0, role: "button", "aria-label": name, "data-at": at, style: "cursor: grab" });
    add(dot, "title", {}).textContent = name;
    const put = (x, y) => {
      piece.x = Math.min(Math.max(x, 105 - data.depth), 105);
      piece.y = Math.min(Math.max(y, 0), 68);
      dot.setAttribute("cx", 68 - piece.y);
      dot.setAttribute("cy", 105 - piece.x);
      if (at === 0) cone.setAttribute("points", `${68 - piece.y},${105 - piece.x} 30.34,0 37.66,0`);
    };
    put(piece.x, piece.y);
    dot.onpointerdown = (event) => dot.setPointerCapture(event.pointerId);
    dot.onpointermove = (event) => {
      if (!dot.hasPointerCapture(event.pointerId)) return;
      const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
      put(105 - point.y, 68 - point.x);
    };
    dot.onpointerup = report;
    dot.onkeydown = (event) => {
      if (!(event.key in KEYS)) return;
      event.preventDefault();
      put(piece.x + KEYS[event.key][0], piece.y + KEYS[event.key][1]);
    };
    dot.onkeyup = (event) => event.key in KEYS && report();
    if (String(at) === focused) dot.focus({ preventScroll: true });
  });
  svg.appendChild(svg.querySelector("circle")); // the shooter goes on top
}
