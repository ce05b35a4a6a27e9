import type { RefusalError } from "./api.gen";
import { find, onClick } from "./dom";
import { refusalText } from "./format";
import { Refused } from "./http";

/** Shows a message over the canvas until it is dismissed or replaced. */
export function showRefusal(heading: string, refusal: RefusalError): void {
  const notice = find("#notice", HTMLElement);
  find("strong", HTMLElement, notice).textContent = heading;
  find("p", HTMLElement, notice).textContent = refusalText(refusal);
  notice.hidden = false;
}

export function dismissNotice(): void {
  find("#notice", HTMLElement).hidden = true;
}

/** Runs what the user asked for, and shows its refusal under the heading if it fails. */
export async function attempt(heading: string, work: () => Promise<unknown>, show = showRefusal): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    show(heading, error.refusal);
  }
}

export function connectNotice(): void {
  onClick(document.body, "#notice button", dismissNotice);
}
