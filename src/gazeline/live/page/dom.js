export const byId = (id) => document.getElementById(id);

/** A new element. Text goes in as text, never as markup. */
export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** Leave equal text alone, so that a screen reader does not say it again. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
