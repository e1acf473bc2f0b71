// What a browser has really painted, as against what the page's elements say.

/** It runs in the page. It gives each colour in a PNG picture, as in `#ff0000`. */
export async function coloursIn(base64: string): Promise<string[]> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const image = await createImageBitmap(new Blob([bytes]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas?.drawImage(image, 0, 0);
  const data = canvas?.getImageData(0, 0, image.width, image.height).data ?? [];
  const colours = new Set<number>();
  for (let at = 0; at < data.length; at += 4) {
    colours.add(((data[at] ?? 0) << 16) | ((data[at + 1] ?? 0) << 8) | (data[at + 2] ?? 0));
  }
  return [...colours].map((colour) => `#${colour.toString(16).padStart(6, "0")}`);
}
