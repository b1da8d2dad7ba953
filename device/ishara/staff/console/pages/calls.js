// Calls, the same on every page: a card for each terminal, the tab's title and a chime.

import { make, setText } from "./dom.js";
import { send } from "./link.js";

const UNDO_AFTER_MS = 1500; // so that a double tap does not take the answer back
const REMIND_MS = 30000;

function waitedText(minutes) {
  if (minutes === null) return "";
  if (minutes < 1) return "just now";
  return minutes < 120 ? `for ${minutes} min` : `for ${Math.floor(minutes / 60)} hours`;
}

function callState(caller) {
  if (caller.call_ids.length) return `Calling ${waitedText(caller.waited_min)}${caller.rings > 1 ? `, ${caller.rings} rings` : ""}`;
  if (caller.unconfirmed) return "Answered. It has not heard yet.";
  if (!caller.answered_ids.length) return "No call";
  return caller.untold ? "Answered, but nobody was told." : "The visitor has been told.";
}

export function createCall(...extras) {
  const facts = make("div", { className: "grow" }, make("p", { className: "waited", role: "status" }), make("p", { className: "said", dir: "auto" }));
  return make("li", { className: "card call" }, facts, make("div", { className: "entry" }, make("button", { className: "answer" }), ...extras));
}

// The card keeps its size and its one button, which answers and then undoes.
export function updateCall(card, caller, url, where = "") {
  const waiting = caller.call_ids.length > 0;
  const button = card.querySelector(".answer");
  card.dataset.state = waiting ? "waiting" : !caller.answered_ids.length ? "none" : caller.untold ? "untold" : "answered";
  setText(card.querySelector(".waited"), callState(caller));
  setText(card.querySelector(".said"), caller.call_text);
  card.querySelector(".said").title = caller.call_text;
  setText(button, waiting ? "I am coming" : "Undo");
  button.classList.toggle("quiet", !waiting);
  button.ariaLabel = waiting ? `I am coming${where && ` to ${where}`}` : `Undo the answer${where && ` to ${where}`}`;
  button.onclick = () => {
    if (performance.now() - (card.pressedAt ?? -Infinity) < UNDO_AFTER_MS) return;
    card.pressedAt = performance.now();
    send(url, waiting ? { call_ids: caller.call_ids } : { call_ids: [], reopen: caller.answered_ids.slice(-1) });
  };
}

export const soundHint = make("button", { className: "quiet sound", hidden: true }, "Tap to turn on the chime");
const audio = new AudioContext();
let rings = new Map();
let chimedAt = -Infinity;

// Browsers allow sound only after a click or a key.
const askForSound = () => (soundHint.hidden = audio.state === "running");
for (const name of ["click", "keydown"]) addEventListener(name, () => audio.resume());
audio.onstatechange = askForSound;

function chime() {
  chimedAt = performance.now();
  if (audio.state !== "running") return;
  const tone = new OscillatorNode(audio, { frequency: 880 });
  tone.connect(new GainNode(audio, { gain: 0.2 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.4);
  navigator.vibrate?.(400);
}

// Each ring chimes, and so does a call that is left waiting.
export function signalCalls(callers, name) {
  const waiting = callers.filter((caller) => caller.call_ids.length);
  const key = (caller) => caller.call_ids.at(-1);
  document.title = `${waiting.length ? `(${waiting.length}) Calling: ` : ""}${name} – Ishara`;
  const rang = waiting.some((caller) => caller.rings > (rings.get(key(caller)) ?? 0));
  if (rang || (waiting.length && performance.now() - chimedAt > REMIND_MS)) chime();
  rings = new Map(waiting.map((caller) => [key(caller), caller.rings]));
  askForSound();
}
