// Compression and base 64, both by the browser.

export function deflate(text: string): Promise<Blob> {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  return new Response(stream).blob();
}

/** It fails on damaged data, and on data that comes to more than `most` bytes. */
export function inflate(packed: Blob, format: CompressionFormat, most = Infinity) {
  let length = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      length += chunk.length;
      if (length > most) throw new RangeError("too much data");
      controller.enqueue(chunk);
    },
  });
  const stream = packed.stream().pipeThrough(new DecompressionStream(format)).pipeThrough(meter);
  return new Response(stream).arrayBuffer();
}

/** A character for each byte. */
export async function toBinaryString(blob: Blob): Promise<string> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}

export async function toBase64(blob: Blob): Promise<string> {
  return btoa(await toBinaryString(blob));
}

export function fromBase64(text: string): Blob {
  return new Blob([Uint8Array.from(atob(text), (character) => character.charCodeAt(0))]);
}
