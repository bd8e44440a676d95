// A curve, drawn by the same code as on a shared page.

import { useLayoutEffect, useRef } from "preact/hooks";
import { drawCurve, lineSample } from "../../stealth_odds/display/live/curve.js";
import type { Curve } from "./shapes";

export function Chart({ curve, title }: { curve: Curve; title: string }) {
  const holder = useRef<SVGSVGElement>(null);
  useLayoutEffect(() => {
    const svg = holder.current;
    if (!svg?.parentElement) return;
    const frame = svg.parentElement;
    let width = 0;
    const draw = () => {
      if (frame.clientWidth === width) return;
      width = frame.clientWidth;
      drawCurve(svg, width, curve, curve.place, curve.lines, curve.fits_scale);
    };
    draw();
    const watcher = new ResizeObserver(() => requestAnimationFrame(draw));
    watcher.observe(frame);
    return () => watcher.disconnect();
  }, [curve]);
  return (
    <div class="so-curve">
      <svg ref={holder} role="img" aria-label={`Chart: ${title}`} />
      <ul class="legend">
        {curve.lines
          .filter(({ name }) => name)
          .map(({ name, style, chosen }) => (
            <li key={name} class={chosen ? "chosen" : ""}>
              <span ref={(span) => span?.replaceChildren(lineSample(style))} />
              {name}
            </li>
          ))}
      </ul>
    </div>
  );
}
