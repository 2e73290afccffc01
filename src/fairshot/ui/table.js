// A table whose names are links and whose numbers have bars. Every cell is set as text, never as markup.
const AT_A_TIME = 60;

export default function ({ data, parentElement, setTriggerValue }) {
  const add = (parent, tag, properties) => Object.assign(parent.appendChild(document.createElement(tag)), properties);
  const root = parentElement.querySelector(".fairshot-table") ?? add(parentElement, "div", { className: "fairshot-table" });
  const said = JSON.stringify(data);
  if (root.said === said) return;
  const scrolled = root.querySelector(".rows")?.scrollLeft ?? 0;
  // Rows that were asked for go on from where the reader is.
  const before = root.asked && root.querySelector(".rows"), [drawn, down] = before ? [before.querySelector("tbody").rows.length, before.scrollTop] : [0, 0];
  root.said = said;
  root.asked = false;
  root.replaceChildren();
  const rows = add(root, "div", { className: data.whole ? "rows whole" : "rows", tabIndex: 0 });
  const table = add(rows, "table", { ariaLabel: data.title });
  const kind = (column) => `${column.numeric ? "number" : "words"}${column.technical ? " technical" : ""}${column.bars ? " barred" : ""}${column.ranged ? " ranged" : ""}`;

  const heads = add(add(table, "thead"), "tr");
  if (data.pickable) add(heads, "td", { className: "pick" });
  for (const column of data.columns) {
    const head = add(heads, "th", { className: kind(column), scope: "col", ariaSort: column.sorted });
    const onclick = () => setTriggerValue("clicked", { key: column.key });
    const button = add(head, "button", { textContent: column.label, title: column.help ?? "", onclick });
    button.style.minWidth = `${Math.ceil(0.5 * column.label.length)}ch`;  // or a heading would have a line for each word
  }

  const drawBar = (cell, zero, [from, to, dot]) => {
    const track = add(cell, "span", { className: "track" });
    const part = (className, left, width) => Object.assign(add(track, "i", { className }).style, { left: `${left}%`, width });
    part(dot !== null ? "range" : from < zero ? "bar below" : "bar", from, `${to - from}%`);
    if (zero) part("zero", zero);
    if (dot !== null) part("dot", dot);
  };
  const drawCell = (line, column, row) => {
    const cell = add(line, "td", { className: kind(column) });
    const textContent = column.cells[row], href = column.links?.[row];
    const holder = column.bars ? add(cell, "div", { className: "measured" }) : cell;
    if (href) add(holder, "a", { textContent, href, className: "fairshot-link" });
    else if (column.door && textContent !== "–") {
      const onclick = () => setTriggerValue("clicked", { key: column.key, row });
      add(holder, "button", { textContent, onclick, className: "door", title: "See these actions" });
    } else add(holder, "span", { textContent, className: textContent.length > 36 ? "long" : "" });
    if (column.bars) column.bars[row] ? drawBar(holder, column.zero, column.bars[row]) : add(holder, "span", { className: "track" });
  };
  const body = add(table, "tbody"), length = data.columns[0]?.cells.length ?? 0;
  const drawMore = () => {
    for (let row = body.rows.length, end = Math.min(row + AT_A_TIME, length); row < end; row++) {
      const line = add(body, "tr", { className: data.pickable ? "pickable" : "" });
      if (data.pickable) {
        add(add(line, "td", { className: "pick" }), "button", { ariaLabel: "Choose this row" });
        line.onclick = (event) => {
          if (event.target.closest("a, .door")) return;
          for (const other of body.rows) other.classList.toggle("picked", other === line);
          setTriggerValue("clicked", { row });
        };
      }
      for (const column of data.columns) drawCell(line, column, row);
    }
    if (data.more && body.rows.length === length && !root.asked) {
      root.asked = true;
      setTriggerValue("clicked", { more: true });
    }
  };
  do drawMore(); while (body.rows.length < Math.min(drawn, length));
  rows.scrollTop = down;
  rows.scrollLeft = scrolled;
  rows.onscroll = () => rows.scrollTop + 2 * rows.clientHeight > rows.scrollHeight && drawMore();

  if (!length) add(root, "p", { className: "fairshot caption", textContent: "No rows." });
  else if (data.columns.some((column) => column.technical)) {
    const label = add(root, "label", { className: "fairshot caption" });
    const onchange = (event) => root.classList.toggle("statistics", event.target.checked);
    add(label, "input", { type: "checkbox", checked: root.classList.contains("statistics"), onchange });
    label.append("Show the statistics");
  }
}
