// Paints the kernel's frames, and turns drags and arrow keys on their handles into messages.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

function element(tag, className, parent) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

// One message is in flight at a time. Behind it, a handle's newer message replaces its older one,
// so a slow kernel never builds up a backlog and the end of a drag is always delivered.
function courier(model) {
  const waiting = [];
  let busy = false;
  const sendNext = () => {
    busy = waiting.length > 0;
    if (busy) model.send(waiting.shift());
  };
  model.on("msg:custom", sendNext);
  return (message) => {
    const last = waiting.at(-1);
    if (last?.handle === message.handle && last.place && message.place) last.place = message.place;
    else if (last?.handle === message.handle && last.nudge && message.nudge)
      last.nudge = last.nudge.map((steps, axis) => steps + message.nudge[axis]);
    else waiting.push(message);
    if (!busy) sendNext();
  };
}

function makeRing(handle, board, send) {
  const ring = element("button", "pl-handle", board);
  let grip; // where in the ring it was taken, so that it does not jump under the pointer
  ring.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
  ring.onpointerdown = (event) => {
    const { x, y, width, height } = ring.getBoundingClientRect();
    grip = [event.clientX - x - width / 2, event.clientY - y - height / 2];
    ring.setPointerCapture(event.pointerId);
  };
  ring.onmousedown = (event) => event.stopPropagation(); // or JupyterLab takes the focus
  ring.onpointermove = (event) => {
    if (!ring.hasPointerCapture(event.pointerId)) return;
    const { x, y, width, height } = board.getBoundingClientRect();
    const across = (event.clientX - grip[0] - x) / width;
    const down = (event.clientY - grip[1] - y) / height;
    send({ handle, place: [across, 1 - down] });
  };
  ring.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    event.stopPropagation();
    send({ handle, nudge: ARROWS[event.key].map((steps) => steps * (event.shiftKey ? 5 : 1)) });
  };
  return ring;
}

function render({ model, el }) {
  const board = element("div", "pl-board", el);
  const canvas = element("canvas", "pl-canvas", board);
  const sentence = element("p", "pl-sentence", el);
  const words = sentence.appendChild(new Text()); // a new node each time would restyle the page
  const send = courier(model);
  const rings = [];
  el.style.maxWidth = `${model.get("width")}px`;
  canvas.role = "img";
  canvas.ariaLabel = model.get("alt");
  sentence.ariaLive = "polite";

  function placeRings(handles) {
    while (rings.length > handles.length) rings.pop().remove();
    handles.forEach(({ name, place: [x, y] }, index) => {
      const ring = (rings[index] ??= makeRing(index, board, send));
      ring.ariaLabel = ring.title = `${name}: drag, or use the arrow keys`;
      ring.style.left = `${100 * x}%`;
      ring.style.bottom = `${100 * y}%`;
    });
  }

  // The old picture stays until the new one is decoded, so nothing flickers.
  let received = 0;
  let painted = 0;
  async function paint() {
    const frame = model.get("frame");
    const turn = ++received;
    const bitmap = await createImageBitmap(new Blob([frame.image], { type: "image/jpeg" }));
    if (turn > painted) {
      painted = turn;
      if (canvas.width !== bitmap.width || canvas.height !== bitmap.height)
        Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
      canvas.getContext("bitmaprenderer", { alpha: false }).transferFromImageBitmap(bitmap);
      words.data = frame.sentence;
      placeRings(frame.handles);
      el.classList.toggle("pl-failed", Boolean(frame.failed));
      el.classList.add("pl-live");
    }
    bitmap.close();
  }

  // Ask for as many pixels as this screen has, and again when the reader zooms or changes screens.
  const watching = new AbortController();
  function matchDensity() {
    model.set("density", Math.min(Math.max(devicePixelRatio, 1), 3));
    model.save_changes();
    const options = { once: true, signal: watching.signal };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", matchDensity, options);
  }

  // JupyterLab would take the arrow keys from the explorer's menus too.
  function keepKeys({ target }) {
    if (target.matches(".pl-controls select")) target.dataset.lmSuppressShortcuts = "true";
  }

  document.addEventListener("focusin", keepKeys, { signal: watching.signal });
  model.on("change:frame", paint);
  paint();
  matchDensity();
  return () => watching.abort();
}

export default { render };
