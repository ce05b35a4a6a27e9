import { whenNear } from "../dom";
import { fragment } from "../http";

for (const figure of document.querySelectorAll<HTMLElement>("[data-thumbnail]")) {
  whenNear(figure, async () => {
    // A card is a good link without its picture.
    figure.innerHTML = await fragment(`/thumbnails/${figure.dataset.thumbnail}`).catch(() => "");
  });
}
