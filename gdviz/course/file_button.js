// A button that sends the chosen file to Python, in parts that the server's socket accepts.

const PART = 4_000_000; // bytes. Jupyter's server closes the socket on a message over 10 MiB.

/**
 * @typedef {object} Model
 * @property {((name: "accept") => string) & ((name: "limit") => number)} get
 * @property {(content: object, callbacks?: undefined, buffers?: ArrayBuffer[]) => void} send
 */

/**
 * @param {Model} model
 * @param {File} file
 */
async function send(model, file) {
  const { name, size } = file;
  const content = size > model.get("limit") ? null : await file.arrayBuffer().catch(() => null);
  if (!content) {
    model.send({ name, size, offset: null });
    return;
  }
  for (let offset = 0; offset === 0 || offset < size; offset += PART) {
    model.send({ name, size, offset }, undefined, [content.slice(offset, offset + PART)]);
  }
}

/** @param {{model: Model, el: HTMLElement}} view */
function render({ model, el }) {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", accept: model.get("accept") });
  input.style.display = "none"; // Notebook 6's styles overrule the attribute `hidden`
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    input.value = ""; // or choosing the same file again would be no change
    if (file) send(model, file);
  });
  const button = document.createElement("button");
  button.className = "jupyter-widgets jupyter-button widget-button gdviz-open";
  button.textContent = "Open a data file…";
  button.addEventListener("click", () => input.click());
  el.append(button, input);
}

export default { render };
