// Building blocks. Text only ever enters the page as text nodes and attribute values, never as markup.

export const $ = (id) => document.getElementById(id);

/** `h("button.link", { onclick }, "Text")`. Attributes and children that are null or false are left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element[name] = value;
    else if (name === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
    else if (value !== null && value !== undefined && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** As `fill`, but the focus stays on the control that has the same `data-key`. */
export function refill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, children);
  if (key) focusOn(element, key);
}

export function focusOn(element, key) {
  element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  use.setAttribute("href", `page/static/icons.svg#${name}`);
  return fill(svg, use);
}

export const tool = (name, label, onclick, more) =>
  h("button.tool", { type: "button", "aria-label": label, title: label, onclick, ...more }, icon(name));

export const action = (name, label, onclick, more) =>
  h("button.link", { type: "button", onclick, ...more }, name && icon(name), label);

/** Wraps a loader so that a reply that a later call overtook resolves to null. */
export function latest(load) {
  let calls = 0;
  return async (...given) => {
    const mine = ++calls;
    const result = await load(...given);
    return mine === calls ? result : null;
  };
}
