// Bytes as short text and back: gzip, and then the Base64 of addresses. Links carry a script this
// way, and the page carries the engine.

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
 */
export async function unpack(packed, limit = Infinity) {
  const letters = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  let start = 0;
  const pieces = new ReadableStream({
    pull(stream) {
      const bytes = new Uint8Array(Math.min(16384, letters.length - start));
      for (let i = 0; i < bytes.length; i += 1) bytes[i] = letters.charCodeAt(start++);
      if (bytes.length > 0) stream.enqueue(bytes);
      else stream.close();
    },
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
