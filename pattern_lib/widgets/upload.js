// The two ends of the upload form that ipywidgets lacks. A table's text is only ever set as text.

function add(parent, tag, properties = {}) {
  return Object.assign(parent.appendChild(document.createElement(tag)), properties);
}

// Sends a chosen file to the kernel. Of one that is too large it sends only the name and size,
// because Jupyter's server drops the connection at a message above 10 MiB.
function filePicker(model, el) {
  const input = add(el, "input", { type: "file", ariaLabel: "Your table" });
  input.onclick = () => (input.value = ""); // so that a file can be mended and chosen again
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    const buffers = file.size > model.get("limit") ? [] : [await file.arrayBuffer()];
    model.send({ name: file.name, size: file.size }, undefined, buffers);
  };
  el.classList.add("pl-live");
}

// One widget for all the ticks: a Checkbox each would take seconds for a wide table.
function ticks(model, el) {
  const tick = (names) => (model.set("value", names), model.save_changes());
  const show = () => {
    const ticked = new Set(model.get("value"));
    el.querySelectorAll("input").forEach((box) => (box.checked = ticked.has(box.value)));
  };
  const build = () => {
    el.replaceChildren();
    const names = model.get("names");
    if (!names.length) return;
    const set = add(el, "fieldset", { className: "pl-ticks" });
    const legend = add(set, "legend", { textContent: "Features" });
    add(legend, "button", { textContent: "all", onclick: () => tick(names) });
    add(legend, "button", { textContent: "none", onclick: () => tick([]) });
    const list = add(set, "div");
    list.onchange = () => tick([...list.querySelectorAll(":checked")].map((box) => box.value));
    for (const name of names) {
      const label = add(list, "label");
      add(label, "input", { type: "checkbox", value: name });
      add(label, "code", { textContent: name }); // MathJax leaves <code> alone
    }
    show();
  };
  model.on("change:names", build);
  model.on("change:value", show);
  build();
}

export default { render: ({ model, el }) => (model.get("limit") ? filePicker : ticks)(model, el) };
