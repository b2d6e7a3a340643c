// Lays out a `Sheet` (documents/wording.py). Its values are strings, which Typst never evaluates.
#let sheet = json(bytes(sys.inputs.sheet))
#let ink = rgb("#1f2328")
#let muted = rgb("#5c636b")
#let accent = rgb("#8a4b08")
#let tint = rgb("#faf4ea")
#let rule = 0.4pt + rgb("#d9d5cd")
#let name = (sheet.title, sheet.number).filter(part => part != "").join(" ")

#set document(title: name, author: sheet.issuer.name)
#set text(font: "Noto Sans", size: 9.5pt, fill: ink, lang: sheet.language, hyphenate: false)
#set par(leading: 0.6em)
#set page(
  paper: sheet.paper,
  margin: (x: 18mm, top: 18mm, bottom: 22mm),
  footer: context {
    set text(size: 8pt, fill: muted)
    grid(
      columns: (1fr, auto),
      column-gutter: 8mm,
      [#sheet.issuer.name · #name],
      counter(page).display("1 / 1", both: true),
    )
  },
)
#show heading.where(level: 1): set text(size: 21pt, weight: "bold", fill: accent)
#show heading.where(level: 2): set text(size: 11pt, weight: "bold", fill: accent)
#show heading.where(level: 2): set block(above: 9mm, below: 3mm)

#let fitted-logo = context {
  let size = measure(image("logo"))
  image("logo", width: size.width * calc.min(55mm / size.width, 22mm / size.height))
}
#let small-label(body) = text(size: 8pt, weight: "semibold", fill: muted, body)
#let lines(party) = party.lines.join(linebreak())

#let pairs(items, ruled: false) = table(
  columns: if ruled { (1fr, auto) } else { (auto, 1fr) },
  align: (left, right),
  inset: (x: 3mm, y: 1.6mm),
  stroke: (_, y) => if ruled and items.at(y).strong { (top: 0.7pt + ink) },
  ..items
    .map(item => if item.strong {
      (strong(item.label), strong(item.value))
    } else {
      (text(fill: muted, item.label), item.value)
    })
    .flatten(),
)

// Text columns share the width that the others leave, and the first of them gets the most.
#let widths(holds) = {
  let first = holds.position(kind => kind == "text")
  let share = if holds.len() > 6 { 1fr } else { 3fr }
  holds.enumerate().map(((at, kind)) => if kind != "text" { auto } else if at == first { share } else { 1fr })
}

#let rows(part) = {
  set text(size: if part.holds.len() > 6 { 8.5pt } else { 9.5pt })
  table(
    columns: widths(part.holds),
    align: part.holds.map(kind => if kind == "figure" { right } else { left }),
    inset: (x: if part.holds.len() > 6 { 2mm } else { 3mm }, y: 2.1mm),
    stroke: (bottom: rule, rest: none),
    fill: (_, y) => if y == 0 { tint },
    table.header(..part.headings.map(small-label)),
    ..part.rows.flatten(),
  )
}

#grid(
  columns: (1fr, 1fr),
  column-gutter: 10mm,
  {
    if sheet.logo { block(below: 4mm, fitted-logo) }
    block(below: 2.5mm, text(size: 13pt, weight: "bold", sheet.issuer.name))
    text(fill: muted, lines(sheet.issuer))
  },
  align(right, {
    heading(level: 1, sheet.title)
    if sheet.number != "" { block(above: 3.5mm, text(size: 12pt, sheet.number)) }
    if sheet.stamp != "" {
      let red = rgb("#b3261e")
      block(stroke: 1.2pt + red, radius: 1mm, inset: 2.5mm, text(size: 12pt, fill: red, strong(sheet.stamp)))
    }
  }),
)
#v(2mm)
#line(length: 100%, stroke: 1.2pt + accent)
#v(2mm)
#grid(
  columns: (1fr, 70mm),
  column-gutter: 10mm,
  if sheet.recipient != none {
    v(1.6mm)
    block(below: 2.5mm, small-label(sheet.to_label))
    block(below: 2.5mm, text(size: 11pt, weight: "bold", sheet.recipient.name))
    lines(sheet.recipient)
  },
  pairs(sheet.facts),
)
#v(4mm)
#if sheet.opening != "" { block(below: 6mm, sheet.opening) }

#for part in sheet.tables {
  if part.heading != "" { heading(level: 2, part.heading) }
  if part.rows.len() > 0 { rows(part) } else if part.empty != "" { block(text(fill: muted, part.empty)) }
  if part.totals.len() > 0 {
    let totals = block(width: 100mm, breakable: part.totals.len() > 15, pairs(part.totals, ruled: true))
    block(above: 3mm, width: 100%, align(right, totals))
  }
}

#for remark in sheet.remarks { block(text(fill: muted, remark)) }

#if sheet.how_to_pay != none {
  block(above: 8mm, width: 100%, fill: tint, radius: 1.5mm, inset: 4mm, breakable: sheet.how_to_pay.lines.len() > 15, {
    block(below: 2.5mm, text(weight: "bold", fill: accent, sheet.how_to_pay.name))
    lines(sheet.how_to_pay)
  })
}

#if sheet.signatures.len() > 0 {
  block(breakable: false, inset: (top: 18mm), grid(
    columns: sheet.signatures.map(_ => 1fr),
    column-gutter: 8mm,
    stroke: (top: 0.5pt + muted),
    inset: (top: 2mm),
    ..sheet.signatures.map(small-label),
  ))
}
