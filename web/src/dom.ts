import { Idiomorph } from "idiomorph";

/** Builds an element. Children are added as nodes or text, never parsed as HTML. */
export function el<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className = "",
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** Builds a button that submits no form. */
export function button(label: string, className: string, press: () => unknown): HTMLButtonElement {
  const made = Object.assign(el("button", className, label), { type: "button" });
  made.addEventListener("click", press);
  return made;
}

/** Builds an SVG element, as el does for HTML. */
export function svg(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** Returns an element that the templates promise, and throws if it is missing. */
export function find<T extends Element>(selector: string, type: new () => T, root: ParentNode = document): T {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/** Returns a copy of the contents of one of the page's templates. */
export function stamp(id: string): DocumentFragment {
  return document.importNode(find(`#${id}`, HTMLTemplateElement).content, true);
}

/** Handles clicks on descendants that match a selector, present or future. */
export function onClick(root: HTMLElement, selector: string, handle: (target: HTMLElement | SVGElement) => void): void {
  root.addEventListener("click", (event) => {
    const target = event.target instanceof Element && event.target.closest(selector);
    if (target instanceof HTMLElement || target instanceof SVGElement) handle(target);
  });
}

/** Puts server-rendered HTML in an element, keeping focus, typing and open menus. */
export function morph(element: HTMLElement, html: string): void {
  Idiomorph.morph(element, html, {
    morphStyle: "innerHTML",
    ignoreActiveValue: document.activeElement instanceof HTMLInputElement,
    callbacks: { beforeAttributeUpdated: (name) => name !== "open" },
  });
}

/** Reports whether a key belongs to an input method. Safari sends the last one after composition ends, as 229. */
export function composing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** Calls back with a field's text as it is typed, but not in the middle of a composition. */
export function onTyped(root: HTMLElement, handle: (field: HTMLInputElement | HTMLSelectElement) => void): void {
  const typed = (event: Event) => {
    if (event instanceof InputEvent && event.isComposing) return;
    if (event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement) handle(event.target);
  };
  root.addEventListener("input", typed);
  root.addEventListener("compositionend", typed);
}

/** Returns the JSON that a template put in the page. */
export function embedded<T>(id: string): T {
  return JSON.parse(find(`#${id}`, HTMLScriptElement).text);
}

/** Adds styles/NAME.lazy.css to the page. Await it at the top of the lazy module that needs it. */
export function loadStyles(name: string): Promise<unknown> {
  const link = el("link");
  link.rel = "stylesheet";
  link.href = new URL(`${name}.lazy.css`, import.meta.url).href;
  document.head.append(link);
  return new Promise((resolve, reject) => Object.assign(link, { onload: resolve, onerror: reject }));
}

/** Calls back once, when an element comes near the screen, so that a long page opens at once. */
export function whenNear(element: HTMLElement, work: () => void): void {
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      work();
    },
    { root: document.querySelector("#scroller, main.page"), rootMargin: "600px" },
  );
  observer.observe(element);
}
