// anywidget imports this file anew for every widget, and a browser never frees a module.
// So it is tiny, and all players share one import of the real code.

/** @type {Window & {gdvizModules?: Map<string, Promise<typeof import("./widget.js")>>}} */
const page = window;
page.gdvizModules ??= new Map();
const modules = page.gdvizModules;

export default {
  /** @param {{model: import("./widget.js").Model, el: HTMLElement}} widget */
  async render({ model, el }) {
    const code = model.get("_code");
    const module =
      modules.get(code) ??
      import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
    modules.set(code, module);
    return (await module).renderWidget(model, el);
  },
};
