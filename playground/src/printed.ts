// The engine's reports are laid out for a wide terminal. This sets them to fit any width: prose
// wraps, an underline becomes a mark in its line, and boards that stand side by side can stack.

/** A line of an excerpt: its number, and the text behind the bar. */
const SOURCE = /^\s*(\d+) │ ?(.*)$/;
/** A line under it, with underlines or a label. */
const ANNOTATION = /^\s*· ?(.*)$/;
const FRAME_TOP = /^\s*╭─\[(.*)\]$/;
const FRAME_BOTTOM = /^\s*╰─+$/;
const PROSE = /[a-z]{2}[`,:]? [`a-z0-9]/;

/** A report or an answer. What cannot wrap can be scrolled, also by keyboard. */
export function printed(text: string, tone = ""): HTMLPreElement {
  const block = document.createElement("pre");
  block.className = `printed ${tone}`;
  block.tabIndex = 0;
  const lines = text.trimEnd().split("\n");
  let at = 0;
  const takeWhile = (belongs: (line: string) => boolean) => {
    const start = at;
    while (at < lines.length && belongs(lines[at] ?? "")) at += 1;
    return lines.slice(start, at);
  };
  while (at < lines.length) {
    const line = lines[at++] ?? "";
    const [source, place] = [SOURCE.exec(line), FRAME_TOP.exec(line)?.[1]];
    if (source) {
      const notes = takeWhile((next) => ANNOTATION.test(next));
      block.append(...excerpt(source[1] ?? "", source[2] ?? "", notes));
    } else if (place) {
      block.append(span("line place", `${place}\n`));
    } else if (/: {3,}\S.*:$/.test(line)) {
      block.append(
        columns(
          line,
          takeWhile((next) => !PROSE.test(next) && !FRAME_TOP.test(next)),
        ),
      );
    } else if (!FRAME_BOTTOM.test(line)) {
      block.append(plain(line));
    }
  }
  return block;
}

function span(className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement("span");
  made.className = className;
  made.append(...children);
  return made;
}

/** Prose wraps under its own indentation. Anything else may be a row of a board. */
function plain(line: string): HTMLElement {
  if (!PROSE.test(line)) return span("line", `${line}\n`);
  const made = span("line prose", `${line}\n`);
  made.style.setProperty("--indent", `${line.search(/\S/) + 2}ch`);
  return made;
}

function excerpt(number: string, text: string, notes: string[]): HTMLElement[] {
  const characters = [...text];
  const rows = notes.map((note) => ANNOTATION.exec(note)?.[1] ?? "");
  const underline = /^[ ─┬▲]+$/.test(rows[0] ?? "") ? (rows.shift() ?? "") : "";
  const stretches = [...underline.matchAll(/[─┬▲]+/g)].map((run) => ({
    start: run.index,
    end: run.index + run[0].length,
  }));
  const cut = (start: number, end?: number) => characters.slice(start, end).join("");
  const code = span("code");
  let done = 0;
  for (const { start, end } of stretches) {
    code.append(cut(done, start), span("marked", cut(start, end)));
    done = end;
  }
  code.append(`${cut(done)}\n`);

  const label = (row: string) => {
    const column = row.indexOf("╰");
    const stretch = stretches.find(({ start, end }) => start <= column && column < end);
    const subject = stretch && stretches.length > 1 ? `${cut(stretch.start, stretch.end)}: ` : "";
    const words = row.replace(/^[ │├╰─┤]*/, "");
    return words ? [span("source label", span("number"), span("", `${subject}${words}\n`))] : [];
  };
  return [span("source", span("number", `${number} `), code), ...rows.flatMap(label)];
}

/** Boards that stand side by side, each under its part of `heading`. */
function columns(heading: string, rows: string[]): HTMLElement {
  const starts = [...heading.matchAll(/(?<=^ *|: {3,})\S/g)].map((match) => match.index);
  const column = (start: number, index: number) => {
    const cut = (line: string) =>
      [...line]
        .slice(start, starts[index + 1])
        .join("")
        .trimEnd();
    const lines = [heading, ...rows].map(cut).join("\n").trimEnd().split("\n");
    return span("", ...lines.map(plain));
  };
  return span("columns", ...starts.map(column));
}
