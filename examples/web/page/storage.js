// What a tab keeps for its next visit. The worker stores the history in IndexedDB, which all tabs share. The page
// stores the history's key and the settings in sessionStorage, which is the tab's own and outlasts a discard.

/**
 * @typedef {object} Visit Later versions must be able to read this.
 * @property {number} tab The key of the history, which is the time at which the key was made.
 * @property {boolean} [hasLeft] Whether the page that wrote this is gone.
 * @property {string} [present] The generation that was shown.
 * @property {string} generation The generation that was shown, or that Go was heading for.
 * @property {boolean} isPlaying
 * @property {string} speed
 * @property {"draw" | "erase" | "move"} tool
 * @property {string[]} centre
 * @property {number} size
 */

const DAY = 24 * 60 * 60 * 1000;
/** A key is up to a day old when a page takes it. */
const KEPT_FOR = 31 * DAY;

/** @returns {Visit | undefined} */
export function lastVisit() {
  try {
    return JSON.parse(sessionStorage.sparselife);
  } catch {
    return undefined;
  }
}

/** Returns whether the browser took it. @param {Visit} visit */
export function saveVisit(visit) {
  try {
    sessionStorage.sparselife = JSON.stringify(visit);
    return true;
  } catch {
    return false;
  }
}

/**
 * The key under which this page stores its history. A duplicated tab starts with the original's sessionStorage, so
 * only a reload keeps the last key. Any other visit copies the history to a new one.
 * @param {Visit} [last]
 */
export function keyAfter(last) {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (last?.hasLeft && navigation?.type === "reload" && Date.now() - last.tab < DAY) return last.tab;
  // A browser that starts up may open several tabs in one millisecond.
  return Date.now() + Math.random();
}

/** @template T @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) => IDBRequest<T>} ask */
async function transact(mode, ask) {
  const opening = indexedDB.open("sparselife");
  opening.onupgradeneeded = () => opening.result.createObjectStore("tabs");
  await new Promise((resolve, reject) => {
    opening.onsuccess = resolve;
    opening.onerror = () => reject(opening.error);
  });
  const transaction = opening.result.transaction("tabs", mode);
  const request = ask(transaction.objectStore("tabs"));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
    opening.result.close();
  });
  return request.result;
}

/** @param {number} tab @returns {Promise<import("./timeline.js").History | undefined>} */
export function restore(tab) {
  return transact("readonly", (store) => store.get(tab));
}

/** @param {number} tab @param {import("./timeline.js").History} history */
export function save(tab, history) {
  return transact("readwrite", (store) => {
    store.delete(IDBKeyRange.upperBound(Date.now() - KEPT_FOR));
    return store.put(history, tab);
  });
}
