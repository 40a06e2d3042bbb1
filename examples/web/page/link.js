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

/**
 * If `text` is a link, the files that it may hold, with the likeliest first. The engine undoes gzip itself.
 *
 * A link that is copied from a sentence may end in its punctuation, but so may a pattern's own text.
 * @param {string} text
 */
export function filesIn(text) {
  const [, kind, value] = text.trim().match(/^[^\s#]*#(gzip|pattern)=(.*)$/) ?? [];
  if (!kind) return undefined;
  try {
    const texts = [decodeURIComponent(value)];
    if (kind === "gzip") {
      const bytes = atob(
        texts[0]
          .replace(/[^\w-]+$/, "")
          .replaceAll("-", "+")
          .replaceAll("_", "/"),
      );
      return [new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))])];
    }
    while (texts.length <= 3 && /[.,;:?"')\]>]$/.test(texts[0])) texts.unshift(texts[0].slice(0, -1));
    return texts.reverse().map((text) => new Blob([text]));
  } catch {
    throw new Error("the link is damaged");
  }
}
