// Sends a chosen file to the kernel. Of one that is too large it sends only the name and size,
// because Jupyter's server drops the connection at a message above 10 MiB.

function render({ model, el }) {
  const input = el.appendChild(document.createElement("input"));
  Object.assign(input, { type: "file", ariaLabel: "Your table" });
  input.onclick = () => (input.value = ""); // so that a file can be mended and chosen again
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    const buffers = file.size > model.get("limit") ? [] : [await file.arrayBuffer()];
    model.send({ name: file.name, size: file.size }, undefined, buffers);
  };
  el.classList.add("pl-live");
}

export default { render };
