// Everything in data.json is a string or a number, which Typst shows as it stands.
#let data = json("/data.json")
#let (main, second, lettering) = ("main", "second", "lettering").map(it => rgb(data.colours.at(it)))
#let (muted, rule) = (rgb("#555f6b"), rgb("#d5dae0"))
#let small(words) = if words != "" { block(above: 5pt, text(7.5pt, muted, words)) }

#set document(title: data.title)
#set text(font: data.fonts, size: 9.5pt, fill: rgb("#1d2733"), lang: "en")
#set par(leading: 0.55em, spacing: 0.8em)
#set list(spacing: 0.7em, marker: text(lettering, "•"))
#set page(
  "a4",
  margin: (x: 15mm, top: 16mm, bottom: 20mm),
  background: place(top, stack(rect(width: 100%, height: 4mm, fill: main), rect(width: 100%, height: 1.2mm, fill: second))),
  footer: context {
    set text(6.5pt, muted)
    grid(
      columns: (1fr, auto), gutter: 12pt,
      { if data.stamp != "" { strong(data.stamp + ". ") }; data.credit },
      counter(page).display("1 / 1", both: true),
    )
  },
)
#show heading.where(level: 1): it => block(above: 18pt, below: 8pt, sticky: true, text(13pt, it.body))
#show heading.where(level: 2): it => block(
  above: 16pt, below: 8pt, width: 100%, sticky: true, inset: (bottom: 4pt), stroke: (bottom: 0.7pt + lettering),
  text(11.5pt, lettering, it.body),
)

#let aside(words, edge, fill, size: 8pt) = block(
  width: 100%, spacing: 4pt, inset: (x: 7pt, y: 4.5pt), fill: rgb(fill), stroke: (left: 2.5pt + edge), text(size, words),
)

// Under a number: a bar from its origin, or a dot on its range. Places are per cent of the cell.
#let barred(cell, bars, row) = if bars == none or bars.at(1).at(row) == none { cell } else {
  let (zero, (start, end, dot)) = (bars.at(0), bars.at(1).at(row))
  let mark(at, width, fill) = place(bottom + left, dx: at * 1%, dy: 2.6pt, rect(width: width, height: 1.6pt, fill: rgb(fill)))
  block(width: 100%, {
    mark(start, (end - start) * 1%, if dot != none { "#c9cdd3" } else if start < zero { "#f0b873" } else { "#9cc5e7" })
    if zero > 0 { mark(zero, 0.4pt, "#555f6b") }
    if dot != none { mark(dot, 1.2pt, "#0b6bb3") }
    cell
  })
}

#let tabulated(it, size) = {
  set text(size * 1pt)
  set par(leading: 0.4em)
  table(
    columns: it.shares.map(share => share * 1fr),
    align: (x, y) => (if it.numeric.at(x) and x > 0 { right } else { left }) + (if y == 0 { bottom } else { top }),
    inset: (x, y) => (left: if x > 0 and not it.numeric.at(x) { 1.2em } else { 0.4em }, right: 0.4em, y: 0.38em),
    stroke: (x, y) => (bottom: if y == 0 { 0.7pt + lettering } else { 0.3pt + rule }),
    table.header(..it.labels.map(strong)),
    ..it.rows.enumerate().map(((y, row)) => row.zip(it.bars).map(((cell, bars)) => barred(cell, bars, y))).flatten(),
  )
}

// As wide as its column, unless it would then be too tall.
#let drawn(it) = layout(room => {
  let natural = measure(image("/" + it.image))
  let tallest = if natural.height > 1.2 * natural.width { 150mm } else { 72mm }
  image("/" + it.image, alt: it.title, width: calc.min(room.width, 115mm, tallest * (natural.width / natural.height)))
})

#let panel(it) = {
  block(sticky: true, below: 6pt, strong(it.title))
  if "image" in it { drawn(it) }
  if "texts" in it { text(9pt, list(..it.texts)) }
  for part in it.at("grids", default: ()) { tabulated(part, it.size) }
  small(it.caption)
}

#let is-long(it) = it.at("texts", default: ()).join(default: "").len() > 1200 or (
  it.at("grids", default: ()).map(part => part.rows.map(row => 1 + row.join().len() / 120).sum(default: 0)).sum(default: 0) > 20
)

#grid(
  columns: (1fr, ..data.logos.map(_ => auto)), gutter: 10pt, align: horizon,
  { text(17pt, lettering, strong(data.title)); v(4pt); small(data.day) },
  ..data.logos.map(((owner, file)) => layout(_ => {
    let natural = measure(image("/" + file))
    image("/" + file, alt: owner, height: calc.min(15mm, 35mm * (natural.height / natural.width)))
  })),
)
#if data.note != "" { aside(data.note, muted, "#f4f6f8", size: 9.5pt) }

#for section in data.sections {
  if section.headline != "" { heading(section.headline) }
  if section.detail != "" { block(below: 8pt, section.detail) }
  if section.written != "" { block(above: 12pt, below: 12pt, text(10.5pt, section.written)) }
  for warning in section.warnings { aside(warning, rgb("#e0a000"), "#fdf5e1") }
  for note in section.notes { aside(note, rule, "#f4f6f8") }
  if section.figures != () {
    block(above: 10pt, breakable: false, {
      if section.figures_caption != "" { block(below: 6pt, text(8pt, strong(section.figures_caption))) }
      grid(
        columns: (1fr,) * section.across, gutter: 8pt, align: bottom,
        ..section.figures.map(((label, value)) => stack(spacing: 4pt, text(7.5pt, muted, label), text(12pt, lettering, value))),
      )
    })
  }
  for row in section.rows {
    if "heading" in row.first() {
      heading(level: 2, row.first().heading)
    } else {
      block(above: 15pt, width: 100%, breakable: row.any(is-long), if row.len() == 1 { panel(row.first()) } else {
        grid(columns: (1fr,) * row.len(), gutter: 14pt, ..row.map(panel))
      })
    }
  }
  if section.terms != (:) { small(section.terms.pairs().map(((term, meaning)) => strong(term + ". ") + meaning).join(" ")) }
}

#block(above: 16pt, width: 100%, inset: (top: 6pt), stroke: (top: 0.5pt + rule), for words in data.closing { small(words) })
