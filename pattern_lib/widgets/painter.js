// Paints a frame on a canvas of any size. It needs no Jupyter; docs/explorers.md gives the format.

const GRAIN = 8; // a frame's units in one pixel of its images
const made = new WeakMap(); // for each shape, its Path2D or its decoded image

function points(steps) {
  const xy = Float64Array.from(steps);
  for (let i = 2; i < xy.length; i++) xy[i] += xy[i - 2];
  return xy;
}

function outline(shape) {
  if (made.has(shape)) return made.get(shape);
  const [path, xy] = [new Path2D(), points(shape.steps)];
  for (let c = 0, i = 0; c < shape.codes.length; ) {
    const code = shape.codes[c];
    if (code === "M") path.moveTo(xy[i++], xy[i++]);
    else if (code === "L") path.lineTo(xy[i++], xy[i++]);
    else if (code === "Q") path.quadraticCurveTo(xy[i++], xy[i++], xy[i++], xy[i++]);
    else if (code === "C") path.bezierCurveTo(xy[i++], xy[i++], xy[i++], xy[i++], xy[i++], xy[i++]);
    else path.closePath();
    c += code === "Q" ? 2 : code === "C" ? 3 : 1;
  }
  made.set(shape, path);
  return path;
}

/** Decodes the images among the pieces. Await it before painting a frame that uses them. */
export function decode(pieces) {
  const fresh = Object.values(pieces).filter((piece) => piece.png && !made.has(piece));
  return Promise.all(
    fresh.map(async (piece) => {
      const bytes = Uint8Array.from(atob(piece.png), (letter) => letter.charCodeAt(0));
      made.set(piece, await createImageBitmap(new Blob([bytes], { type: "image/png" })));
    }),
  );
}

/** Fills the canvas with the frame. `pieces` holds at least those that its marks name. */
export function paint(canvas, { size, marks }, pieces) {
  const pen = canvas.getContext("2d", { alpha: false });
  const [across, down] = [canvas.width / size[0], canvas.height / size[1]];
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  for (const mark of marks) {
    const [look, shape, places] = mark.map((name) => pieces[name]);
    pen.save();
    if (look.box) {
      // On whole pixels, a clip costs next to nothing.
      pen.beginPath();
      pen.rect(...look.box.map((side, i) => Math.round(side * (i % 2 ? down : across))));
      pen.clip();
    }
    pen.scale(across, down);
    if (look.clip) pen.clip(outline(look.clip));
    if (look.fill) pen.fillStyle = look.fill;
    if (look.stroke) {
      const { stroke: strokeStyle, width: lineWidth, cap: lineCap, join: lineJoin } = look;
      const [lineDashOffset, ...dashes] = look.dashes ?? [0];
      Object.assign(pen, { strokeStyle, lineWidth, lineCap, lineJoin, lineDashOffset });
      pen.setLineDash(dashes);
    }
    const drawn = shape.png ? made.get(shape) : outline(shape);
    for (let i = 0; i < places.length; i += 2) {
      pen.translate(places[i], places[i + 1]);
      if (shape.png) pen.drawImage(drawn, 0, 0, GRAIN * drawn.width, GRAIN * drawn.height);
      if (look.fill) pen.fill(drawn);
      if (look.stroke) pen.stroke(drawn);
    }
    pen.restore();
  }
}
