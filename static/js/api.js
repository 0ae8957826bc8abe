/* The JSON routes. Paths are those under /api/v1; addresses are relative, so a base path works. */
import { queryString, saved } from './url.js';

/** @import { Query } from './url.js' */

export class ApiError extends Error {
  /**
   * @param {number} status 0 if the server did not answer
   * @param {any} [body] the reply, if it was JSON
   */
  constructor(status, body) {
    const fallback = status ? `The server answered with status ${status}.` : 'The server did not answer.';
    super(body?.error?.message ?? fallback);
    this.status = status;
    this.body = body;
  }
}

/**
 * The address of a route, for a download link.
 * @param {string} path
 * @param {Query} [query]
 */
export function apiUrl(path, query = {}) {
  return `api/v1${path}${queryString(query)}`;
}

/**
 * @param {string} url
 * @param {RequestInit} options
 */
async function request(url, options) {
  const response = await fetch(url, options).catch(() => null);
  const body = await response?.json().catch(() => undefined);
  options.signal?.throwIfAborted();
  if (!response?.ok) throw new ApiError(response?.status ?? 0, body);
  if (body === undefined && response.status !== 204) throw new ApiError(0);
  return body;
}

/**
 * @param {string} path
 * @param {Query} [query]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function get(path, query = {}, signal) {
  if (!saved) return request(apiUrl(path, query), { signal });
  const { savedReply } = await import('./saved/replies.js');
  signal?.throwIfAborted();
  const body = savedReply(saved, path + queryString(query));
  if (body) return body;
  throw body === null ? new ApiError(404, { error: { message: 'There is no such row.' } }) : notSaved();
}

export const NOT_SAVED = 410;
const notSaved = () => new ApiError(NOT_SAVED, { error: { message: 'It was left out to keep the file small.' } });

/**
 * @param {'POST' | 'PUT' | 'PATCH' | 'DELETE'} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export function send(method, path, body) {
  const content = body && { headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) };
  return request(apiUrl(path), { method, ...content });
}

/**
 * Posts a form. Unlike fetch, XMLHttpRequest tells how much has been sent.
 * @param {string} url
 * @param {FormData} form
 * @param {(sent: number, total: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<{status: number, body: any}>}
 */
export function upload(url, form, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const transfer = new XMLHttpRequest();
    transfer.open('POST', url);
    transfer.responseType = 'json';
    transfer.upload.onprogress = (event) => onProgress(event.loaded, event.total);
    transfer.onloadend = () => {
      const { status, response: body } = transfer;
      if (signal.aborted) reject(signal.reason);
      else if (status >= 200 && status < 300) resolve({ status, body });
      else reject(new ApiError(status, body));
    };
    signal.addEventListener('abort', () => transfer.abort());
    transfer.send(form);
  });
}

/** @param {unknown} error */
export function isAbort(error) {
  return error instanceof DOMException && error.name === 'AbortError';
}
