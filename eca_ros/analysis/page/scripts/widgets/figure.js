// What charts and maps share: a card with a legend, and buttons that save it.

import { button, card, h, setText } from "#page/widgets/elements.js";
import { compose, savePdf, savePng, saveSvg } from "#page/widgets/export.js";
import { legendEntry } from "#page/widgets/glyphs.js";

export class Figure {
  /** @param {Element} parent @param {string} title @param {string} caption @param {number} height */
  constructor(parent, title, caption, height) {
    this.title = title;
    this.card = card(parent, title, caption);
    this.tools = h("div.tools");
    this.legend = h("ul.legend");
    this.plot = h("div.plot", { style: `height: ${height}px` });
    /** @type {Key[]} */
    this.keys = [];
    /** What the saved title adds, such as the step that is shown. */
    this.moment = "";
    this.card.firstElementChild?.append(this.tools);
    this.card.append(this.plot, this.legend);
    const name = title.toLowerCase().replace(/\W+/g, "-");
    /** @type {[string, (picture: Element, name: string) => unknown, string][]} */
    const formats = [
      ["SVG", saveSvg, "Save this figure as SVG"],
      ["PDF", savePdf, "Print this figure alone; choose Save as PDF"],
      ["PNG", savePng, "Save this figure as PNG"],
    ];
    for (const [format, save, hint] of formats) {
      this.tools.append(button(format, async () => save(await this.composed(), name), hint));
    }
  }

  /** The plot as it is shown, as an SVG of its own. @abstract @returns {Promise<Element>} */
  picture() {
    throw new Error("a figure draws its own picture");
  }

  async composed() {
    // An element around the figure says what it is of.
    const subject = this.card.closest("[data-subject]")?.getAttribute("data-subject");
    const title = [this.title, subject, this.moment].filter(Boolean).join(" · ");
    return compose(title, this.keys, await this.picture());
  }

  /** Change the caption that the figure was made with. @param {string} text */
  setCaption(text) {
    const caption = this.card.querySelector(".caption");
    if (caption) setText(caption, text);
  }

  /** Show a legend, with each name once. @param {Key[]} keys */
  setKeys(keys) {
    const distinct = [
      ...new Map(keys.map((key) => [key.name, { ...key, angle: 0, opacity: 1 }])).values(),
    ];
    if (JSON.stringify(distinct) === JSON.stringify(this.keys)) return;
    this.keys = distinct;
    this.legend.replaceChildren(...distinct.map(legendEntry));
  }
}
