// Each drawing on a page of its own size.
#let data = json("/data.json")
#set page(width: auto, height: auto, margin: 0pt)
#set text(font: data.fonts)
#for file in data.files { page(image("/" + file, width: 6in)) }
