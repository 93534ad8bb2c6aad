// Elements. Text only ever enters the page as text, never as HTML.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} kind Its class, without the prefix.
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 */
export function element(tag, kind, attributes = {}, ...children) {
  const made = document.createElement(tag);
  if (kind) made.className = `gdviz-${kind}`;
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * Leaves the page alone when nothing changes, which spares a layout.
 * @param {Element} target
 * @param {string} text
 */
export function write(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

const styleSheet = element("style", "");
/** @type {WeakSet<ShadowRoot>} */
const styledTrees = new WeakSet();

/** @param {string} css */
export function addStyle(css) {
  styleSheet.append(css);
  document.head.append(styleSheet);
}

/**
 * The page's styles do not reach into a shadow root, so one that holds a player gets a copy.
 * @param {Element} root
 */
export function carryStyle(root) {
  const tree = root.getRootNode();
  if (!(tree instanceof ShadowRoot) || styledTrees.has(tree)) return;
  styledTrees.add(tree);
  tree.append(styleSheet.cloneNode(true));
}
