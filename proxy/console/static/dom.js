// Builds and updates elements. Every string becomes a text node or an attribute, and none is parsed as markup.

export const byId = (id) => document.getElementById(id);

/** An HTML element. `style` is an object, `onclick` and its like are functions, and false leaves a thing out. */
export function h(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** `h`, for SVG. */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

const isPresent = (value) => value !== null && value !== undefined && value !== false;

function fill(element, { style = {}, ...attributes }, children) {
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element[name] = value;
    else if (isPresent(value)) element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...children.flat(2).filter(isPresent));
  return element;
}

/** Gives `parent` this content. What is there is changed in place, so that focus and selection survive. */
export function show(parent, ...content) {
  patchChildren(parent, h('div', {}, ...content));
}

function patchChildren(parent, model) {
  const wanted = [...model.childNodes];
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
  for (const [index, node] of wanted.entries()) {
    const present = parent.childNodes[index];
    if (!present) parent.append(node);
    else if (present.nodeName === node.nodeName) patch(present, node);
    else present.replaceWith(node);
  }
}

function patch(node, model) {
  if (node instanceof Text) {
    if (node.data !== model.data) node.data = model.data;
    return;
  }
  for (const name of node.getAttributeNames()) if (!model.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of model.attributes) {
    if (node.getAttribute(name) === value) continue;
    // The content security policy refuses the attribute, and allows the property.
    if (name === 'style') node.style.cssText = value;
    else node.setAttribute(name, value);
  }
  node.onclick = model.onclick;
  patchChildren(node, model);
}
