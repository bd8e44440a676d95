// A browser moves a slider as soon as a finger lands on it. This holds that move back until the
// touch proves to be a tap or a sideways drag, and drops it if the finger is scrolling the page.

const SWIPE = 8; // pixels that a finger moves before its direction counts

/** @param {HTMLInputElement} slider It gets a "change" event for a move that was held back. */
export function ignoreSwipes(slider) {
  /** @type {{x: number, y: number, before: string, wanted: string, scrolls: boolean} | null} */
  let touch = null; // until it proves to be a drag
  const first = { passive: true, capture: true };

  /** @param {TouchEvent} event */
  function start({ touches }) {
    const [{ screenX: x, screenY: y }, { value }] = [touches[0], slider];
    touch = { x, y, before: value, wanted: value, scrolls: false };
  }

  /** @param {TouchEvent} event */
  function move({ touches }) {
    if (!touch || touch.scrolls) return;
    const { screenX, screenY } = touches[0];
    const [across, down] = [Math.abs(screenX - touch.x), Math.abs(screenY - touch.y)];
    if (down >= SWIPE && down > across) scroll();
    else if (across >= SWIPE) end();
  }

  function scroll() {
    if (touch) touch.scrolls = true;
  }

  function end() {
    const wanted = touch && !touch.scrolls ? touch.wanted : null;
    touch = null;
    if (wanted === null) return;
    slider.value = wanted;
    slider.dispatchEvent(new Event("change"));
  }

  function cancel() {
    touch = null;
  }

  /** @param {Event} event */
  function holdBack(event) {
    if (!touch) return;
    [touch.wanted, slider.value] = [slider.value, touch.before];
    event.stopImmediatePropagation();
  }

  slider.addEventListener("touchstart", start, first);
  slider.addEventListener("touchmove", move, first);
  slider.addEventListener("pointercancel", scroll, first); // the browser has begun to scroll
  slider.addEventListener("touchend", end, first);
  slider.addEventListener("touchcancel", cancel, first);
  slider.addEventListener("input", holdBack, first);
}
