/* Starts a saved HTML file. This is its one plain script: it unpacks the front end's files and starts them. */
(async () => {
  /** @type {Record<string, string>} */
  const TYPES = { js: 'text/javascript', css: 'text/css', svg: 'image/svg+xml' };
  const RELATIVE_IMPORT = /(?<=(?:\bfrom |\bimport\(|\bimport\.meta\.resolve\()['`])\.[^'`$]*/g;

  const unopened = /** @type {HTMLElement} */ (document.getElementById('unopened'));
  const packed = Uint8Array.from(atob(document.getElementById('content')?.textContent ?? ''), (byte) => byte.charCodeAt(0));
  const unpacker = new DecompressionStream('gzip');
  const writer = unpacker.writable.getWriter();
  writer.write(packed);
  writer.close();
  unopened.hidden = true;
  /** @type {{files: Record<string, string>}} */
  const { files, ...saved } = await new Response(unpacker.readable).json().finally(() => (unopened.hidden = false));
  Object.assign(globalThis, { loopscopeSaved: saved });

  // A blob has no folder, so modules name one another by their whole paths, which an import map leads to the blobs.
  const entries = Object.entries(files).map(([path, text]) => {
    const whole = (/** @type {string} */ relative) => new URL(relative, `file:///${path}`).pathname.slice(1);
    const type = path.slice(path.lastIndexOf('.') + 1);
    const blob = new Blob([type === 'js' ? text.replace(RELATIVE_IMPORT, whole) : text], { type: TYPES[type] });
    return [path, URL.createObjectURL(blob)];
  });
  const imports = Object.fromEntries(entries);
  document.head.append(Object.assign(document.createElement('script'), { type: 'importmap', text: JSON.stringify({ imports }) }));

  const index = new DOMParser().parseFromString(files['index.html'], 'text/html');
  const loading = [...index.querySelectorAll('link')].map((link) => {
    link.href = imports[link.getAttribute('href') ?? ''];
    document.head.append(link);
    return link.rel === 'stylesheet' && new Promise((loaded) => (link.onload = loaded));
  });
  await Promise.all(loading);
  await import(imports['js/main.js']);
  unopened.remove();
})();
