// An explorer on a page: controls, picture and sentence. It needs no Jupyter: it tells `send` what
// the reader does, and shows the frames that it is given.

import { change, element, makeControl, makeRings } from "./controls.js";
import { decode, paint } from "./painter.js";

export function makeView(root, { alt, controls: described }, send) {
  root.classList.add("pl-screen");
  const panel = element("div", root, { className: "pl-panel" });
  const room = element("div", root, { className: "pl-room" });
  const board = element("div", room, { className: "pl-board" });
  const canvas = element("canvas", board, { className: "pl-canvas", role: "img", ariaLabel: alt });
  const notice = element("p", board, { className: "pl-notice", role: "alert", hidden: true });
  const sentence = element("p", root, { className: "pl-sentence", ariaLive: "polite" });
  const words = sentence.appendChild(new Text()); // a new node each time would restyle the page
  const placeRings = makeRings(board, send);

  const controls = described.map((control) => makeControl(control, panel, send));
  const stop = () => controls.forEach((control) => control.stop());
  const buttons = element("div", panel, { className: "pl-buttons" });
  const reset = element("button", buttons, { textContent: "Reset", title: "Back to the starting values" });
  reset.hidden = !described.length;
  reset.onclick = () => (stop(), send({ reset: true }));
  const enlarge = element("button", buttons, { textContent: "Full screen", hidden: !document.fullscreenEnabled });
  enlarge.onclick = () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen());
  root.onfullscreenchange = () => (enlarge.textContent = document.fullscreenElement ? "Leave" : "Full screen");

  // The canvas has a pixel for each of the screen's, at any size and zoom.
  let shown, cssWidth, toldWidth;
  function repaint() {
    if (!shown || !cssWidth) return;
    const { frame, pieces } = shown;
    const width = Math.round(cssWidth * devicePixelRatio);
    change(canvas, { width, height: Math.round((width * frame.size[1]) / frame.size[0]) });
    paint(canvas, frame, pieces);
  }
  const watcher = new ResizeObserver(() => {
    cssWidth = board.clientWidth;
    repaint();
    if (room.clientWidth && room.clientWidth !== toldWidth) send({ width: (toldWidth = room.clientWidth) });
  });
  watcher.observe(board);
  const closing = new AbortController();
  addEventListener("resize", repaint, { signal: closing.signal }); // the density may have changed

  let latest;
  async function show(frame, pieces, isAhead = () => false) {
    latest = frame;
    await decode(pieces);
    if (frame !== latest) return;
    if (`${frame.size}` !== `${shown?.frame.size}`) board.style.setProperty("--shape", frame.size[0] / frame.size[1]);
    const same = `${frame.marks}` === `${shown?.frame.marks}`;
    shown = { frame, pieces };
    if (!same) repaint();
    change(words, { data: frame.sentence });
    change(reset, { hidden: !described.length && !frame.handles.length });
    placeRings(frame.handles);
    for (const control of controls) control.show(frame.settings[control.name], isAhead(control.name));
    root.classList.toggle("pl-failed", Boolean(frame.failed));
    root.classList.toggle("pl-live", true);
  }

  return {
    show,
    stop,
    warn: (text) => change(notice, { textContent: text, hidden: !text }),
    close: () => (stop(), watcher.disconnect(), closing.abort()),
  };
}
