// What every page shares. Text only ever enters a page as text nodes, so it cannot become markup.

const SILENCE_MS = 25000; // the server repeats itself every 10 s
const RETRY_MS = 2000;
const ERROR_MS = 8000;

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Rewriting the same text would make a screen reader say it again, and drop a selection.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function showText(element, text) {
  setText(element, text);
  element.hidden = !text;
}

// Keeps the rows that stay, so that the keyboard's focus survives each update.
export function setRows(list, items, key, create, update) {
  const keys = new Set(items.map(key));
  for (const row of [...list.children]) if (!keys.has(row.key)) row.remove();
  const rows = new Map([...list.children].map((row) => [row.key, row]));
  items.forEach((item, index) => {
    const row = rows.get(key(item)) ?? Object.assign(create(item), { key: key(item) });
    if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
    update(row, item);
  });
}

const lost = make("p", { className: "banner", role: "alert", hidden: true }, "No connection. What you see may be out of date. Trying again…");
const failure = make("p", { className: "failure", role: "alert", hidden: true });
let failureTimer;

export async function request(url, body) {
  const options = body === undefined ? {} : { method: "POST", headers: { "X-Ishara": "1" }, body };
  const response = await fetch(url, options).catch(() => {
    throw new Error("No connection, so nothing was sent. Try again.");
  });
  if (response.status === 401) location.reload(); // to the sign-in form
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? `That was refused (${response.status}).`);
  return answer;
}

// Resolves to whether it worked, and shows why not.
export async function send(url, content) {
  clearTimeout(failureTimer);
  showText(failure, "");
  try {
    await request(url, JSON.stringify(content));
    return true;
  } catch (error) {
    (document.querySelector("dialog[open]") ?? document.body).append(failure);
    showText(failure, error.message);
    failureTimer = setTimeout(() => showText(failure, ""), ERROR_MS);
    return false;
  }
}

export function follow(url, draw) {
  const source = new EventSource(url);
  const retry = () => {
    clearTimeout(silence);
    source.close();
    lost.hidden = false;
    request("/api/about").catch(() => {}); // finds out whether the token has changed
    setTimeout(() => follow(url, draw), RETRY_MS);
  };
  let silence = setTimeout(retry, SILENCE_MS);
  source.onerror = retry;
  source.onmessage = (message) => {
    clearTimeout(silence);
    silence = setTimeout(retry, SILENCE_MS);
    lost.hidden = true;
    draw(JSON.parse(message.data));
  };
}

export function buildReplyForm(form, url) {
  const field = make("input", { required: true, dir: "auto", autocomplete: "off", maxLength: about.max_reply_characters, placeholder: "Type a reply", ariaLabel: "Reply" });
  const phrases = about.phrases.map((text) => make("button", { type: "button", className: "quiet", dir: "auto", onclick: () => send(url(), { text }) }, text));
  form.append(make("div", { className: "entry" }, field, make("button", {}, "Send")), make("div", { className: "phrases" }, ...phrases));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const text = field.value;
    if ((await send(url(), { text })) && field.value === text) field.value = "";
  };
}

export function waitedText(minutes) {
  if (minutes === null) return "";
  if (minutes < 1) return "just now";
  return minutes < 120 ? `for ${minutes} min` : `for ${Math.floor(minutes / 60)} hours`;
}

let knownCalls = new Set();
let audio;

// The tab's title shows the calls, and a new one chimes. Browsers allow sound only after a click or a key.
export function signalCalls(callIds, callers) {
  document.title = `${callers ? `(${callers}) Calling: ` : ""}${about.name} – Ishara`;
  if (callIds.some((id) => !knownCalls.has(id)) && navigator.userActivation?.hasBeenActive) {
    audio ??= new AudioContext();
    const tone = new OscillatorNode(audio, { frequency: 880 });
    tone.connect(new GainNode(audio, { gain: 0.2 })).connect(audio.destination);
    tone.start();
    tone.stop(audio.currentTime + 0.4);
    navigator.vibrate?.(400);
  }
  knownCalls = new Set(callIds);
}

history.replaceState(null, "", location.pathname); // the token has become a cookie
export const about = await request("/api/about");

const links = about.packs ? [["/", "Conversation"], ["/setup", "Set-up"], ["/try", "Try it"]] : [];
const navigation = links.map(([href, text]) => make("a", { href, ariaCurrent: href === location.pathname ? "page" : null }, text));
document.body.prepend(make("header", {}, make("h1", {}, make("small", {}, "Ishara"), " ", make("bdi", {}, about.name)), make("nav", {}, ...navigation)), lost);
signalCalls([], 0);
