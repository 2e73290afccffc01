// A pitch, attacked from left to right, on which dragging draws where an action starts or ends.
const SVG = "http://www.w3.org/2000/svg";
const COLOURS = { start: "#2b83c9", end: "#e07b00" };

export default function ({ data, parentElement, setTriggerValue }) {
  parentElement.querySelector("svg")?.remove();
  const add = (parent, tag, attributes) => set(parent.appendChild(document.createElementNS(SVG, tag)), attributes);
  const set = (element, attributes) => {
    Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
    return element;
  };
  const box = ({ x, y }) => ({ x: x[0], y: 68 - y[1], width: x[1] - x[0], height: y[1] - y[0] });
  const looks = (field) => ({ fill: COLOURS[field], "fill-opacity": 0.25, stroke: COLOURS[field], "stroke-width": 0.3 });
  const style = "width: 100%; touch-action: none; cursor: crosshair";
  const svg = add(parentElement, "svg", { viewBox: "-3 -3 111 74", style, role: "img", "aria-label": "Pitch to draw on" });
  add(svg, "path", { d: data.markings, fill: "none", stroke: "#8a919c", "stroke-width": 0.25 });
  for (const field in COLOURS) data[field].forEach((zone) => add(svg, "rect", { ...box(zone), ...looks(field) }));

  const place = (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    const within = (value, most) => Math.min(Math.max(Math.round(value), 0), most);
    return [within(point.x, 105), within(68 - point.y, 68)];
  };
  svg.onpointerdown = (down) => {
    const [x, y] = place(down);
    const shape = add(svg, "rect", looks(data.drawing));
    const zone = (event) => {
      const [toX, toY] = place(event);
      return { x: [Math.min(x, toX), Math.max(x, toX)], y: [Math.min(y, toY), Math.max(y, toY)] };
    };
    svg.setPointerCapture(down.pointerId);
    svg.onpointermove = (event) => set(shape, box(zone(event)));
    svg.onpointerup = (event) => {
      svg.onpointermove = svg.onpointerup = null;
      const { width, height } = box(zone(event));
      if (width > 1 && height > 1) setTriggerValue("drawn", zone(event));
      else shape.remove();
    };
  };
}
