// Bytes as short text and back: gzip, and then the Base64 of addresses. Links carry a script so.

/** @param {string} text */
export async function pack(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * A few bytes can unpack to gigabytes, so this stops soon after `limit`. It throws if `packed` is
 * damaged.
 * @param {string} packed
 * @param {number} limit
 */
export async function unpack(packed, limit) {
  const letters = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(letters, (letter) => letter.charCodeAt(0));
  let start = 0;
  const pieces = new ReadableStream({
    pull: (to) =>
      start < bytes.length ? to.enqueue(bytes.slice(start, (start += 16384))) : to.close(),
  });
  const reader = pieces.pipeThrough(new DecompressionStream("gzip")).getReader();
  const parts = [];
  for (let size = 0; size <= limit;) {
    const { done, value } = await reader.read();
    if (done) break;
    parts.push(value);
    size += value.length;
  }
  return new Blob(parts);
}
