// Builds and patches the page. Strings only ever become text nodes or attribute values, never markup.

const SVG = new Set(["svg", "rect", "title"]);

/** An element. Names that start with "on", and "model", are properties; the rest are attributes. */
export function h(tag, attributes, ...children) {
  const node = SVG.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  node.given = {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on") || name === "model") {
      node[name] = node.given[name] = value;
    } else if (isShown(value)) {
      node.setAttribute(name, value === true ? "" : value);
    }
  }
  node.append(...children.flat(Infinity).filter(isShown));
  return node;
}

function isShown(value) {
  return value !== undefined && value !== null && value !== false;
}

/** Makes what is shown like a new tree, keeping its nodes: an update must not take away focus, a selection or typing. */
export function patch(shown, wanted) {
  const focused = document.activeElement;
  patchChildren(shown, wanted);
  if (focused !== document.activeElement && focused?.isConnected) {
    focused.focus({ preventScroll: true });
  }
}

function patchChildren(shown, wanted) {
  const spare = Map.groupBy(shown.childNodes, identity);
  const children = [...wanted.childNodes].map((child) => {
    const kept = spare.get(identity(child))?.shift();
    return kept ? patchNode(kept, child) : child;
  });
  [...spare.values()].flat().forEach((child) => child.remove());
  children.forEach((child, index) => {
    if (shown.childNodes[index] !== child) {
      shown.insertBefore(child, shown.childNodes[index] ?? null);
    }
  });
}

function identity(node) {
  return `${node.nodeName} ${node.dataset?.key ?? node.id ?? ""}`;
}

function patchNode(shown, wanted) {
  if (shown.nodeType === Node.TEXT_NODE) {
    if (shown.data !== wanted.data) {
      shown.data = wanted.data;
    }
    return shown;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    // Whether a <details> is open is the reader's choice.
    if (name !== "open" && shown.getAttribute(name) !== wanted.getAttribute(name)) {
      patchAttribute(shown, name, wanted.getAttribute(name));
    }
  }
  Object.assign(shown, wanted.given);
  // An element with a model looks after its own content.
  if (!("model" in wanted.given)) {
    patchChildren(shown, wanted);
  }
  return shown;
}

function patchAttribute(node, name, value) {
  if (value === null) {
    node.removeAttribute(name);
  } else {
    node.setAttribute(name, value);
  }
  // Once a control has been used, its attribute no longer decides what it shows. Typing that is under way comes first.
  if (name === "value" && !node.typing) {
    node.value = value ?? "";
  } else if (name === "selected") {
    node.selected = value !== null;
  }
}
