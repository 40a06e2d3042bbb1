// Each tab's history, kept in IndexedDB for its next reload. The key is the time at which the tab first opened.

const KEPT_FOR = 30 * 24 * 60 * 60 * 1000;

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
