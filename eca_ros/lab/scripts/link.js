// The page's requests to its server.

import { h } from "#page/widgets/elements.js";

export class Ended extends Error {}

/** @param {string} url @param {RequestInit} options */
async function request(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw options.signal?.aborted ? error : new Ended();
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @param {string} path @param {Record<string, unknown>} query @param {AbortSignal} [signal] */
export function ask(path, query, signal) {
  const pairs = Object.entries(query).map(([name, value]) => [name, String(value ?? "")]);
  return request(`${path}?${new URLSearchParams(pairs)}`, { signal });
}

const remark = h("p.note.toast", { role: "status", hidden: true });
document.body.append(remark);
let timer = 0;
/** @type {Promise<unknown>} */
let sent = Promise.resolve();

/**
 * Send a command after those before it, and show what the lab says to it.
 * @param {string} name @param {object} details
 */
export function command(name, details = {}) {
  const body = JSON.stringify({ do: name, ...details });
  const send = async () => {
    const headers = { "Content-Type": "application/json" };
    const answer = await request("command", { method: "POST", headers, body });
    if (!answer.remark) return;
    remark.textContent = answer.done ? answer.remark : `Not done: ${answer.remark}.`;
    remark.hidden = false;
    clearTimeout(timer);
    timer = setTimeout(() => Object.assign(remark, { hidden: true }), 5000);
  };
  // The frames' loop tells the user once the lab has ended.
  sent = sent.then(send).catch((error) => error instanceof Ended || reportError(error));
  return sent;
}

/** @param {number} milliseconds */
export const rest = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
