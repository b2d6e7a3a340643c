// Redraws an uploaded picture at the size at which documents print it.
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#context {
  let size = measure(image("logo"))
  let scale = calc.min(55mm / size.width, 22mm / size.height)
  image("logo", width: size.width * scale, height: size.height * scale)
}
