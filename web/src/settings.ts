import { go, ownAddress } from "./address";
import { find, onClick } from "./dom";
import { request } from "./http";

const year = 365 * 24 * 60 * 60;

/** Calls back when the theme or projector mode changes, for what draws with the style sheet's values. */
export function onThemeChange(redraw: () => void, signal: AbortSignal): void {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw, { signal });
  addEventListener("themechange", redraw, { signal });
}

/** Connects the settings menu. Each choice is a cookie, so that the server sends the next page ready made. */
export function connectSettings(): void {
  onClick(document.body, "#sign-out", async () => {
    await request("DELETE", ownAddress("/api/session"));
    sessionStorage.clear();
    if (document.body.dataset.screen === "join") location.reload();
    else go(ownAddress("/join"));
  });
  find("#settings", HTMLElement).addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    const value = target.checked ? target.value : "off";
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs a secure context
    document.cookie = `${target.name}=${value}; path=/; max-age=${year}; samesite=lax`;
    if (target.name === "language") return location.reload();
    document.documentElement.dataset[target.name] = value;
    dispatchEvent(new Event("themechange"));
  });
}
