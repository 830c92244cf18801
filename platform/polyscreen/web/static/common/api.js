// Calls to the JSON API. A failure is an Error with the server's own words.

import { url } from "./navigation.js";

const UNREACHABLE = "The server does not answer. Is `polyscreen serve` still running?";

async function call(address, options) {
  const response = await fetch(address, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(UNREACHABLE);
  });
  if (response.status === 401) location.reload(); // which asks for the token
  if (response.ok) return response.json();
  const failure = await response.json().catch(() => ({}));
  throw new Error(failure.error ?? `The server failed (${response.status}). Its log says why.`);
}

export function get(endpoint, parameters, signal) {
  return call(url(`/api/${endpoint}`, parameters), { signal });
}

export function send(endpoint, body = {}, method = "POST") {
  const headers = { "Content-Type": "application/json" };
  return call(`/api/${endpoint}`, { method, headers, body: JSON.stringify(body) });
}

/** Unlike fetch, XMLHttpRequest tells how much has been sent. */
export function sendFile(endpoint, parameters, file, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url(`/api/${endpoint}`, { ...parameters, filename: file.name }));
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onerror = () => reject(new Error(`The file could not be sent. ${UNREACHABLE}`));
    request.onload = () => {
      if (request.status < 300) resolve(request.response);
      else reject(new Error(request.response?.error ?? `The server failed (${request.status}).`));
    };
    request.send(file);
  });
}

/** Runs `step` until it returns false, or the view is left. */
export async function poll(signal, milliseconds, step) {
  while (!signal.aborted && (await step())) {
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
  }
}
