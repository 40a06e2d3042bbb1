// A pattern in an address. It stands after the #, and so is never sent to the server.
//
//   #gzip=H4sI...       a pattern file, compressed and in URL-safe base64
//   #pattern=acorn      any text that the page can read, for links written by hand

/** Many chat and mail programs cut off longer addresses. */
const LONGEST = 8000;

/** @param {Blob} file */
export async function linkTo(file) {
  const gzip = await new Response(file.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const start = `${location.origin}${location.pathname}#gzip=`;
  if (start.length + (gzip.byteLength * 4) / 3 > LONGEST) {
    throw new Error("this pattern is too large for a link. Download it, and send the file.");
  }
  const base64 = btoa(String.fromCharCode(...new Uint8Array(gzip)));
  return start + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** The file in an address's `hash`, if it has one. The engine undoes gzip itself. @param {string} hash */
export function fileIn(hash) {
  const [, kind, text] = hash.match(/^#(gzip|pattern)=(.*)/) ?? [];
  if (!kind) return undefined;
  try {
    if (kind === "pattern") return new Blob([decodeURIComponent(text)]);
    const bytes = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
    return new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))]);
  } catch {
    throw new Error("the link is damaged");
  }
}
