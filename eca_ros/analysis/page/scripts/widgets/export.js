// Saving a figure, with the title and the legend that it has on the screen.

import { INK, WHITE } from "#page/widgets/colours.js";
import { button, download, h, svg } from "#page/widgets/elements.js";
import { drawGlyph } from "#page/widgets/glyphs.js";
import { wrap } from "#page/widgets/text.js";

export const FONT_FAMILY = "Helvetica Neue, Helvetica, Arial, sans-serif";
const MARGIN = 8;
const LINE = 18;
const PNG_SCALE = 3;

/**
 * One SVG of a picture under its title and legend.
 * @param {string} title @param {Key[]} keys @param {Element} picture an SVG with a size
 */
export function compose(title, keys, picture) {
  const [width, height] = sizeOf(picture);
  const ruler = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));
  ruler.font = `12px ${FONT_FAMILY}`;
  const parts = [];
  let [x, y] = [0, 0];
  for (const part of wrap(title, Math.floor(width / 8))) {
    y += LINE;
    parts.push(svg("text", { x, y: y - 5, "font-size": 14, "font-weight": "bold" }, part));
  }
  for (const key of keys) {
    const lines = wrap(key.name, Math.floor(width / 7.5));
    const needed = 34 + ruler.measureText(key.name).width;
    if (!x || x + needed > width) [x, y] = [0, y + LINE];
    parts.push(drawGlyph({ ...key, size: 11 }, [x + 9, y - 8]));
    lines.forEach((part, i) => {
      parts.push(svg("text", { x: x + 22, y: y - 4 + i * LINE, "font-size": 12 }, part));
    });
    [x, y] = [x + needed, y + (lines.length - 1) * LINE];
  }
  picture.setAttribute("y", String(y + 4));
  const [across, down] = [width + 2 * MARGIN, y + 4 + height + 2 * MARGIN];
  return svg(
    "svg",
    { width: across, height: down, viewBox: `0 0 ${across} ${down}`, "font-family": FONT_FAMILY },
    svg("title", {}, title),
    svg("rect", { width: across, height: down, fill: WHITE }),
    svg("g", { transform: `translate(${MARGIN} ${MARGIN})`, fill: INK }, ...parts, picture),
  );
}

/** @param {Element} picture */
const sizeOf = (picture) => ["width", "height"].map((side) => Number(picture.getAttribute(side)));

/** @param {Element} picture */
const fileOf = (picture) =>
  new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });

/** @param {Element} picture @param {string} name */
export function saveSvg(picture, name) {
  download(`${name}.svg`, fileOf(picture));
}

/** @param {Element} picture @param {string} name */
export async function savePng(picture, name) {
  const image = h("img", { src: URL.createObjectURL(fileOf(picture)) });
  await image.decode();
  URL.revokeObjectURL(image.src);
  const [width, height] = sizeOf(picture).map((side) => side * PNG_SCALE);
  const canvas = h("canvas", { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  canvas.toBlob((file) => file && download(`${name}.png`, file));
}

/** Print the figure alone, on a page of its size: browsers save that as a vector PDF. @param {Element} picture */
export function savePdf(picture) {
  const [width, height] = sizeOf(picture);
  const style = h("style", {}, `@page { size: ${width}px ${height + 1}px; margin: 0 }`);
  document.querySelector(".printed")?.remove();
  const sheet = document.body.appendChild(h("div.printed", {}, style, picture));
  addEventListener("afterprint", () => sheet.remove(), { once: true });
  print();
}

/** Buttons that save a table. @param {string} name @param {{ tex: string, md: string }} texts */
export function tableButtons(name, { tex, md }) {
  return [
    button("LaTeX", () => download(`${name}.tex`, new Blob([tex])), "Save this table as LaTeX"),
    button("Markdown", () => download(`${name}.md`, new Blob([md])), "Save this table as Markdown"),
  ];
}
