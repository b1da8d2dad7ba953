// The page's link to its server: requests, and the live state.

import { make, showText } from "./dom.js";

export const PATIENCE_MS = 8000;
const SILENCE_MS = 10000; // the server repeats itself every 3 s
const RETRY_MS = 1500;
const ERROR_MS = 8000;

export const lost = make("p", { className: "banner", role: "alert", hidden: true }, "No connection. What you see may be out of date. Trying again…");
const failure = make("p", { className: "failure", role: "alert", hidden: true });
let failureTimer;
let clock = { server_s: 0, ours_ms: NaN };

// Now, on the server's own clock, whatever date either machine believes in.
export const serverClock = () => clock.server_s + (performance.now() - clock.ours_ms) / 1000;

export async function request(url, body, patience_ms = PATIENCE_MS) {
  const options = body === undefined ? {} : { method: "POST", headers: { "X-Ishara": "1" }, body };
  const response = await fetch(url, { ...options, signal: AbortSignal.timeout(patience_ms) }).catch(() => {
    throw new Error("There was no answer. Try again.");
  });
  if (response.status === 401) location.reload(); // to the sign-in form
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? `That was refused (${response.status}).`);
  return answer;
}

export async function send(url, content) {
  clearTimeout(failureTimer);
  showText(failure, "");
  try {
    await request(url, JSON.stringify(content));
  } catch (error) {
    (document.querySelector("dialog[open]") ?? document.body).append(failure);
    showText(failure, error.message);
    failureTimer = setTimeout(() => showText(failure, ""), ERROR_MS);
  }
}

// `prepare` runs before each connection, since a server that was away may have other settings.
export async function follow(url, draw, prepare = () => {}) {
  let socket, silence;
  const retry = () => {
    clearTimeout(silence);
    if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
    lost.hidden = false;
    setTimeout(() => follow(url, draw, prepare), RETRY_MS);
  };
  try {
    await prepare();
  } catch {
    return retry();
  }
  socket = new WebSocket(new URL(url, location.href).href.replace(/^http/, "ws"));
  silence = setTimeout(retry, SILENCE_MS);
  socket.onclose = retry;
  socket.onmessage = (message) => {
    clearTimeout(silence);
    silence = setTimeout(retry, SILENCE_MS);
    lost.hidden = true;
    const { clock_s, state } = JSON.parse(message.data);
    clock = { server_s: clock_s, ours_ms: performance.now() };
    draw(state);
  };
}
