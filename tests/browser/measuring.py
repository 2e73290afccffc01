"""Where a browser has really put things."""

_MISFITS = """() => {
  document.querySelectorAll("details").forEach(it => it.open = true);
  const width = document.documentElement.clientWidth, misfits = [];
  if (document.documentElement.scrollWidth > width) misfits.push("the page scrolls sideways");
  for (const it of document.body.querySelectorAll("*")) {
    const box = it.getBoundingClientRect(), words = it.tagName + " " + it.textContent.slice(0, 40);
    if (!box.width) continue;
    if (box.left < 0 || box.right > width + 0.5) misfits.push("off the page: " + words);
    if (it.clientWidth && it.scrollWidth > it.clientWidth + 1) misfits.push("clipped: " + words);
    if (it.matches("td.number")) {
      const range = document.createRange();
      range.selectNodeContents(it);
      if (range.getClientRects().length > 1) misfits.push("broken over two lines: " + words);
    }
  }
  return misfits.slice(0, 5);
}"""
_LEFT_EDGES = """(element, parts) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return parts.map(part => {
    const node = nodes.find(it => it.data.includes(part)), range = document.createRange();
    range.setStart(node, node.data.indexOf(part));
    range.setEnd(node, node.data.indexOf(part) + part.length);
    return range.getBoundingClientRect().left;
  });
}"""


def misfits(page, width):
    """What is clipped, broken or off the page at this width, with every fold open."""
    page.set_viewport_size({"width": width, "height": 700})
    return page.evaluate(_MISFITS)


def left_to_right(element, *parts):
    """These parts of one line of text, in the order in which they are seen."""
    return [part for _, part in sorted(zip(element.evaluate(_LEFT_EDGES, parts), parts, strict=True))]
