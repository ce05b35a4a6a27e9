// Shows where the user's runs and comparisons stand in the server's queue.
import { ownAddress } from "./address";
import type { QueueWait } from "./api.gen";
import { find, onClick } from "./dom";
import { json, request, runPath, studyPath } from "./http";
import { t } from "./i18n";
import { attempt } from "./notice";

const every = 1000;

export function connectQueue(): void {
  const banner = document.querySelector<HTMLElement>("#queue");
  if (!banner) return;
  let first: QueueWait | undefined;
  const look = async () => {
    // A lost connection has a notice of its own.
    if (!document.hidden) [first] = await json<QueueWait[]>("GET", ownAddress("/api/queue")).catch(() => []);
    banner.hidden = !first;
    if (first) {
      const text = t("{0} is waiting: place {1}, about {2} s", first.name, first.place, first.seconds);
      find("span", HTMLElement, banner).textContent = text;
    }
    setTimeout(look, every);
  };
  onClick(banner, "button", async () => {
    if (!first) return;
    const path = `/api${(first.study ? studyPath : runPath)(first.name)}/stop`;
    await attempt(t("Could not stop"), () => request("POST", ownAddress(path)));
    banner.hidden = true;
  });
  setTimeout(look, every);
}
