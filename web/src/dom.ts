// Every string becomes a text node. The hub's policy forbids parsing one as markup.

export type Child = Node | string | number | false | null | undefined | Child[];

function nodes(child: Child): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === false || child === null || child === undefined) return [];
  return [typeof child === "number" ? child.toLocaleString("en-GB") : child];
}

/** `props` is the element's properties, or as a string its classes. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  props: string | Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, typeof props === "string" ? props && { className: props } : props);
  element.append(...nodes(children));
  return element;
}

export function svg(
  tag: keyof SVGElementTagNameMap,
  attributes: Record<string, string | number>,
  ...children: Child[]
): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...nodes(children));
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...nodes(children));
}

export interface Region<T> {
  node: HTMLElement;
  show: (data: T) => void;
}

/** It is drawn again only when its data changes, so that a selection or the focus in it stays. */
export function region<T>(className: string, draw: (data: T) => Child): Region<T> {
  const node = h("div", className);
  let shown: string | undefined;
  const show = (data: T): void => {
    const json = JSON.stringify(data);
    if (json !== shown) fill(node, draw(data));
    shown = json;
  };
  return { node, show };
}

export function panel(title: string, ...children: Child[]): HTMLElement {
  return h("section", { className: "panel", ariaLabel: title }, h("h2", "", title), children);
}

/** A player's own words, kept from turning the writing around them. */
export function theirs(text: string): HTMLElement {
  return h("bdi", "", text);
}
