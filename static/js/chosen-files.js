/* Gathers the files to send. Of a folder, only those that the server reads are opened. */
import { get } from './api.js';

/** @typedef {{path: string, file: File}} Chosen */
/** @typedef {{files: Chosen[], skipped: number}} Choice */
/** @typedef {{path: string, open: () => File | Promise<File>}} Candidate */

/**
 * A file that was chosen by itself is always sent: the server goes by its content.
 * @param {Candidate[]} candidates
 * @returns {Promise<Choice>}
 */
async function keepWanted(candidates) {
  /** @type {{patterns: string[], experiment: string}} */
  const wanted = await get('/imports/wanted');
  const patterns = wanted.patterns.map((pattern) => new RegExp(pattern, 'i'));
  const experiment = new RegExp(wanted.experiment, 'i');
  // An experiment's CSVs hold all that its pages do, and the pages are most of its size. One page goes along,
  // since in old experiments only its folder's name tells the program's.
  const experiments = new Set(candidates.map(({ path }) => experiment.exec(path)?.[1]));
  /** @param {string} path */
  const isSpare = (path) =>
    !/RESULTS\/[^/]+\/index\.html$/.test(path) && [...path.matchAll(/RESULTS\//g)].some(({ index }) => experiments.has(path.slice(0, index)));
  const kept = candidates.filter(
    ({ path }) => !path.includes('/') || (patterns.some((pattern) => pattern.test(path)) && !isSpare(path)),
  );
  const files = await Promise.all(kept.map(async ({ path, open }) => ({ path, file: await open() })));
  return { files, skipped: candidates.length - kept.length };
}

/** @param {Iterable<File>} files from a file or folder picker */
export function fromPicker(files) {
  return keepWanted([...files].map((file) => ({ path: file.webkitRelativePath || file.name, open: () => file })));
}

/**
 * Adds to what was chosen before. What is chosen twice goes once; another file or folder of the same name gets a
 * number.
 * @param {Choice | null} before
 * @param {Choice} added
 * @returns {Choice}
 */
export function together(before, added) {
  if (!before?.files.length) return added;
  /** @param {Chosen} chosen */
  const top = ({ path }) => path.split('/')[0];
  /** @param {Chosen} chosen */
  const identity = ({ path, file }) => [path.replace(/^\(\d+\) /, ''), file.size, file.lastModified].join();
  const known = new Set(before.files.map(identity));
  const changed = new Set(added.files.filter((chosen) => !known.has(identity(chosen))).map(top));
  const tops = new Set(before.files.map(top));
  const files = added.files
    .filter((chosen) => changed.has(top(chosen)))
    .map((chosen) => (tops.has(top(chosen)) ? { ...chosen, path: `(${tops.size + 1}) ${chosen.path}` } : chosen));
  const isRepeat = added.files.length > 0 && !files.length;
  return { files: [...before.files, ...files], skipped: before.skipped + (isRepeat ? 0 : added.skipped) };
}

/** @param {FileSystemDirectoryEntry} folder */
async function* entriesOf(folder) {
  const reader = folder.createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return;
    yield* batch;
  }
}

/** @param {DataTransfer} transfer which is readable only until the first await */
async function fromDrop(transfer) {
  const pending = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!pending.some((entry) => entry.isDirectory)) return fromPicker(transfer.files);
  /** @type {Candidate[]} */
  const candidates = [];
  for (const entry of pending) {
    if (entry.isDirectory) {
      for await (const child of entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry))) pending.push(child);
    } else {
      const file = /** @type {FileSystemFileEntry} */ (entry);
      candidates.push({
        path: entry.fullPath.slice(1),
        open: () => new Promise((resolve, reject) => file.file(resolve, reject)),
      });
    }
  }
  return keepWanted(candidates);
}

/**
 * Takes files and folders dropped anywhere in the window, until `signal` aborts.
 * @param {AbortSignal} signal
 * @param {(choice: Promise<Choice>) => unknown} onDrop
 */
export function acceptDrops(signal, onDrop) {
  /** @param {DragEvent} event */
  const handle = (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.toggle('dropping', event.type === 'dragover');
    if (event.type === 'drop') onDrop(fromDrop(event.dataTransfer));
  };
  for (const type of /** @type {const} */ (['dragover', 'dragleave', 'drop']))
    addEventListener(type, handle, { signal });
}

/** @type {Promise<Choice> | null} */
let waiting = null;

/**
 * Leaves files that were dropped on another page for the import form, and returns what was left before.
 * @param {Promise<Choice> | null} choice
 */
export function handOver(choice) {
  const before = waiting;
  waiting = choice;
  return before;
}
