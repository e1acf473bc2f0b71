// Files in and out.

import { element } from "./dom.ts";

const MOST_MEBIBYTES = 32;

/** Lets the user pick files, and gives their texts in order. It never settles if none is picked. */
export function pickTexts(isMany: boolean): Promise<string[]> {
  const picker = element("input", { type: "file" });
  picker.multiple = isMany;
  return new Promise((resolve) => {
    picker.addEventListener("change", () => {
      if (picker.files?.length) resolve(Promise.all([...picker.files].map(readText)));
    });
    picker.click();
  });
}

/** `FileReader` reads UTF-8, and UTF-16 that begins with its mark. */
function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const fail = (reason: string) => reject(new Error(`${file.name} ${reason}.`));
    if (file.size > MOST_MEBIBYTES * 2 ** 20) {
      fail(`is larger than ${MOST_MEBIBYTES} MiB, so it needs the command line`);
      return;
    }
    const reader = new FileReader();
    reader.onerror = () => fail("could not be read");
    reader.onload = () => {
      const text = String(reader.result);
      if (text.includes("\uFFFD") || text.includes("\0")) fail("is not text in UTF-8 or UTF-16");
      else resolve(text);
    };
    reader.readAsText(file);
  });
}

/** Has the browser save a file that is named after a title. */
export function download(title: string, extension: string, contents: string) {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["puzzle"];
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  element("a", { href, download: `${words.join("-")}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** One of the site's own files. */
export async function fetchOwn(name: string): Promise<Blob> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} could not be loaded (status ${response.status}).`);
  return response.blob();
}
