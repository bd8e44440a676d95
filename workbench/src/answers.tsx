// Draws Python's answers. Any that is not to the study as it stands is greyed.

import { download, goTo } from "./actions";
import { Chart } from "./chart";
import { change } from "./editor";
import { HeistMap } from "./map";
import { Message } from "./message";
import { blocks, isCurrent, mistake } from "./screen";
import type { Block, Table } from "./shapes";

export function Answers() {
  const wrong = mistake.value;
  return (
    <section class="answers" aria-label="Odds">
      <div role="alert" class="mistake" hidden={!wrong}>
        {wrong?.where && <b>{wrong.where}</b>}
        <Message text={wrong?.message ?? ""} />
        {(wrong?.field || wrong?.line) && (
          <button type="button" onClick={() => goTo(wrong)}>
            Show me where
          </button>
        )}
      </div>
      {blocks.value.map(({ block, asked }) => (
        <Answer key={block.id} block={block} isStale={!isCurrent(asked)} />
      ))}
    </section>
  );
}

function Answer({ block, isStale }: { block: Block; isStale: boolean }) {
  const table = block.table && <Cells table={block.table} title={block.title} />;
  const article = (
    <article
      class={`answer ${block.figure ? "headline" : ""} ${block.part ? "part" : ""} ${isStale ? "stale" : ""}`}
      data-answer={block.id}
      aria-busy={isStale}
      aria-live={block.figure || block.verdicts ? "polite" : undefined}
      aria-atomic="true"
    >
      <header>
        {block.part ? <h3>{block.title}</h3> : <h2>{block.title}</h2>}
        {isStale && <span class="badge">out of date</span>}
        {block.csv && (
          <button
            type="button"
            class="quiet"
            disabled={isStale}
            aria-label={`Download CSV: ${block.title}`}
            onClick={() => download(block.title, "csv", `\ufeff${block.csv}`)}
          >
            Download CSV
          </button>
        )}
      </header>
      {block.figure && <p class="figure">{block.figure}</p>}
      {block.sentences?.map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
      {block.verdicts?.map(({ text, met }) => (
        <p key={text} class={met ? "verdict met" : "verdict missed"}>
          {text}
        </p>
      ))}
      {block.bars && <Bars bars={block.bars} />}
      {block.curve && <Chart curve={block.curve} title={block.title} />}
      {block.map && <HeistMap rows={block.map} />}
      {block.curve && table ? (
        <details>
          <summary>The numbers</summary>
          {table}
        </details>
      ) : (
        table
      )}
      {Boolean(block.bullets?.length) && (
        <ul>
          {block.bullets?.map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      )}
      {block.labelled && (
        <dl>
          {block.labelled.map(([label, text]) => (
            <div key={label + text}>
              <dt>{label}</dt>
              <dd>{text}</dd>
            </div>
          ))}
        </dl>
      )}
      {block.offers?.map(({ words, gives, text }) => (
        <div key={words} class="offer">
          <span>{words}</span>
          <b>{gives}</b>
          <button
            type="button"
            disabled={isStale}
            aria-label={`Apply: ${words}`}
            onClick={() => change(text)}
          >
            Apply
          </button>
        </div>
      ))}
      {block.notes?.map((note) => (
        <p key={note} class="help">
          {note}
        </p>
      ))}
    </article>
  );
  if (block.part !== "folded") return article;
  return (
    <details class="folded-answer">
      <summary>{block.title}</summary>
      {article}
    </details>
  );
}

function Bars({ bars }: { bars: NonNullable<Block["bars"]> }) {
  return (
    <table class="bars">
      <tbody>
        {bars.map(({ label, text, chance, colour }) => (
          <tr key={label}>
            <th scope="row">{label}</th>
            <td class="track">
              <span style={{ width: `${100 * chance}%`, background: colour }} />
            </td>
            <td class="number">{text}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

const tinted = (shade: string) =>
  `light-dark(${shade}, color-mix(in srgb, ${shade} 30%, var(--so-paper)))`;

function Cells({ table, title }: { table: Table; title: string }) {
  const kind = (column: number) => (table.figures[column] ? "number" : "");
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="cells" tabIndex={0} aria-label={`Table: ${title}`}>
      <table>
        <thead>
          <tr>
            {table.header.map((heading, at) => (
              <th key={at} scope="col" class={kind(at)}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.rows.map((row, place) => (
            <tr key={place}>
              {row.map(({ text, shade }, at) => (
                <td key={at} class={kind(at)} style={shade ? { background: tinted(shade) } : {}}>
                  {text}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {table.notes.map((note) => (
        <p key={note} class="help">
          {note}
        </p>
      ))}
    </section>
  );
}
