/** The window on the ground: how large a centimetre is on screen, and what stays in the middle. */
/** @import {Box, Point} from "./ground.js" */

const STEP = 1.6;
/** At this many pixels to the centimetre, a finger can tell apart units that almost touch. */
const CLOSEST = 30;

export class Viewport {
  zoom = 1;
  #size = { width: 600, height: 400 };
  /** @type {SVGSVGElement | undefined} */
  #drawing;
  /** To be brought to the middle, once the drawing has its new size. @type {Point | undefined} */
  #anchor;
  /** What was last in the middle, for when the page is opened again. @type {Point | undefined} */
  #seen;

  /** What a drawing needs in order to be measured and zoomed. */
  get props() {
    return {
      vars: { zoom: this.zoom },
      onmount: (/** @type {SVGSVGElement} */ drawing) => {
        const frame = /** @type {Element} */ (drawing.parentElement);
        [this.#drawing, this.#anchor] = [drawing, this.#seen];
        frame.addEventListener("scroll", () => (this.#seen = this.#middle().ground));
        // As an event, so that the page is drawn again after it.
        new ResizeObserver(() => drawing.dispatchEvent(new Event("measured"))).observe(frame);
      },
      onmeasured: () => this.#measure(),
    };
  }

  #measure() {
    const { width = 0, height = 0 } = this.#drawing?.parentElement?.getBoundingClientRect() ?? {};
    if (width > 0) this.#size = { width, height };
    if (this.#anchor) this.#centre(this.#anchor);
    this.#anchor = undefined;
  }

  /** Pixels to the centimetre. @param {Box} ground */
  scale({ width, height }) {
    return this.zoom * Math.min(this.#size.width / width, this.#size.height / height);
  }

  /** The ground, and whatever else fits beside it. @param {Box} ground @returns {Box} */
  shown(ground) {
    const across = this.zoom / this.scale(ground);
    const [width, height] = [this.#size.width * across, this.#size.height * across];
    const [x, y] = [ground.x - (width - ground.width) / 2, ground.y - (height - ground.height) / 2];
    return { x, y, width, height };
  }

  /** @param {Box} ground */
  isClosest(ground) {
    return this.scale(ground) >= CLOSEST;
  }

  /** @param {1 | -1} way @param {Point} [anchor] or else whatever is in the middle now */
  step(way, anchor) {
    this.#anchor = anchor ?? this.#middle().ground;
    this.zoom = Math.max(1, Math.round(this.zoom * STEP ** way * 100) / 100);
    requestAnimationFrame(() => this.#measure());
  }

  #middle() {
    const drawing = /** @type {SVGSVGElement} */ (this.#drawing);
    const frame = /** @type {Element} */ (drawing.parentElement);
    const { left, top } = frame.getBoundingClientRect();
    const pixel = new DOMPoint(left + frame.clientWidth / 2, top + frame.clientHeight / 2);
    const toPixels = /** @type {DOMMatrix} */ (drawing.getScreenCTM());
    return { frame, pixel, toPixels, ground: pixel.matrixTransform(toPixels.inverse()) };
  }

  /** @param {Point} point */
  #centre({ x, y }) {
    const { frame, pixel, toPixels } = this.#middle();
    const now = new DOMPoint(x, y).matrixTransform(toPixels);
    frame.scrollBy(now.x - pixel.x, now.y - pixel.y);
  }
}
