// A heist's map. Python lays it out across; the boxes are text, so they set their own height.

import type { MapBox, MapRow, Way } from "./shapes";

export function HeistMap({ rows }: { rows: MapRow[] }) {
  return (
    <div class="map">
      {rows.map(({ ways, lanes, boxes }, place) => (
        <div key={place}>
          {place > 0 && <Ways ways={ways} kind="ways" />}
          <div class="map-row">
            <Ways ways={lanes} kind="lanes" />
            {boxes.map((box) => (
              <Box key={box.name} box={box} />
            ))}
          </div>
        </div>
      ))}
    </div>
  );
}

function Ways({ ways, kind }: { ways: Way[]; kind: string }) {
  return (
    <svg class={kind} viewBox="0 0 100 2" preserveAspectRatio="none" aria-hidden="true">
      {ways.map(({ start, end, width, kind }, place) => (
        <path
          key={place}
          class={kind}
          d={`M${start} 0C${start} 1 ${end} 1 ${end} 2`}
          stroke-width={width}
        />
      ))}
    </svg>
  );
}

function Box({ box }: { box: MapBox }) {
  const kind = box.reached === null ? "end" : box.reached ? "stage" : "stage unused";
  return (
    <div
      class={`box ${kind} ${box.locked ? "locked" : ""}`}
      style={{ marginLeft: `${box.left}%`, width: `${box.width}%` }}
    >
      <b>{box.name}</b>
      {box.notes.map((note) => (
        <div key={note}>{note}</div>
      ))}
      <div class="figures">
        {box.figures.map(([text, isCaught]) => (
          <span key={text} class={isCaught ? "caught" : ""}>
            {text}
          </span>
        ))}
      </div>
      {box.reached ? (
        <div class="shares">
          <span class="flow" style={{ width: `${100 * (box.reached - box.caught)}%` }} />
          <span class="caught" style={{ width: `${100 * box.caught}%` }} />
        </div>
      ) : null}
    </div>
  );
}
