// Files in and out.

import { toBinaryString } from "./bytes.ts";
import { element } from "./dom.ts";
import { MEBIBYTE, type Runner } from "./engine.ts";
import type { Texts } from "./protocol.ts";
import { NO_TEXTS } from "./tasks.ts";

const MOST_MEBIBYTES = 32;
const EXTENSION = /\.puzzle$/;

export interface TextFile {
  name: string;
  text: string;
}

/** Lets the user pick files, and has the engine decode them. It never settles if none is picked. */
export async function pickFiles(desk: Runner): Promise<TextFile[]> {
  const picker = element("input", { type: "file", multiple: "" });
  await new Promise((resolve) => {
    picker.addEventListener("change", () => picker.files?.length && resolve(undefined));
    picker.click();
  });
  const read = async (file: File) => {
    const { name, size } = file;
    if (size > MOST_MEBIBYTES * MEBIBYTE) {
      throw new Error(`${name} is larger than the ${MOST_MEBIBYTES} MiB that the page can open.`);
    }
    const bytes = await toBinaryString(file);
    return { name, text: await desk.ask("decode", NO_TEXTS, { file: name, bytes }) };
  };
  return Promise.all([...(picker.files ?? [])].map(read));
}

/** Several files as one input. */
export function joined(files: TextFile[]): string {
  const ended = files.map(({ text }, index) =>
    index === files.length - 1 || text.endsWith("\n") ? text : `${text}\n`,
  );
  return ended.join("\n");
}

/** Sorts the files that Save writes back into rules, the puzzles that those use, and input. */
export function assemble(files: TextFile[]): Texts {
  const puzzles = files.filter(({ name }) => files.length === 1 || EXTENSION.test(name));
  const stem = ({ name }: TextFile) => name.replace(EXTENSION, "");
  const isUsed = (file: TextFile) =>
    puzzles.some(
      (other) =>
        other !== file &&
        [stem(file), file.name].some((name) => other.text.includes(`use "${name}"`)),
    );
  const [rules, ...rivals] = puzzles.filter((file) => !isUsed(file));
  if (!rules || rivals.length > 0) {
    throw new Error("Open one .puzzle file at a time, with any that it uses and its input.");
  }
  return {
    source: rules.text,
    input: joined(files.filter((file) => !puzzles.includes(file))),
    uses: Object.fromEntries(puzzles.filter(isUsed).map((file) => [stem(file), file.text])),
  };
}

/** Writes a file for each text that is not empty. */
export function saveTexts(title: string, { source, input, uses }: Texts) {
  let stem = fileStem(title);
  while (Object.hasOwn(uses, stem)) stem += "-variant";
  download(`${stem}.puzzle`, source);
  if (input) download(`${stem}.txt`, input);
  for (const [name, text] of Object.entries(uses)) download(`${name}.puzzle`, text);
}

export function fileStem(title: string): string {
  return (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["puzzle"]).join("-");
}

/** Has the browser save a file. */
export function download(name: string, contents: string) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** One of the files that the site is made of. */
export async function fetchAsset(name: string): Promise<Blob> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} could not be loaded (status ${response.status}).`);
  return response.blob();
}
