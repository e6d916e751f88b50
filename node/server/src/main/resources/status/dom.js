// Builds and updates elements. Strings only ever become text nodes or attributes' values, never markup.
'use strict';

const Dom = (() => {
  const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

  function fill(element, attributes, children) {
    for (const [key, value] of Object.entries(attributes)) {
      if (value !== undefined && value !== false) element.setAttribute(key, value);
    }
    element.append(...present(children));
    return element;
  }

  const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

  const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

  /** Gives the element with the id this content. What is the same stays, so a refresh keeps focus, scrolling and selection. */
  function show(id, ...children) {
    patch(document.getElementById(id), html('div', {}, children));
  }

  function patch(shown, wanted) {
    const children = [...wanted.childNodes];
    while (shown.childNodes.length > children.length) shown.lastChild.remove();
    children.forEach((child, index) => {
      const old = shown.childNodes[index];
      if (!old) shown.append(child);
      else if (old.nodeName !== child.nodeName) old.replaceWith(child);
      else if (!old.isEqualNode(child)) update(old, child);
    });
  }

  function update(old, wanted) {
    if (old.nodeType === Node.TEXT_NODE) {
      old.data = wanted.data;
      return;
    }
    old.getAttributeNames().filter((key) => !wanted.hasAttribute(key)).forEach((key) => old.removeAttribute(key));
    for (const { name, value } of wanted.attributes) old.setAttribute(name, value);
    patch(old, wanted);
  }

  /** Gives a select these [value, label] options, and keeps its choice if that is still among them. */
  function offer(select, options) {
    const chosen = select.value;
    show(select.id, options.map(([value, label]) => html('option', { value }, label)));
    const index = Math.max(0, options.findIndex(([value]) => value === chosen));
    if (select.selectedIndex !== index) select.selectedIndex = index;
  }

  return { html, svg, show, offer };
})();
