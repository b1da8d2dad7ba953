// What every page has: its header, its calls, and what the server says of itself.

import { createCall, signalCalls, soundHint, updateCall } from "./calls.js";
import { make, setText } from "./dom.js";
import { follow, lost, request } from "./link.js";

const CONSOLE_PAGES = [["/", "Conversation"], ["/setup", "Set-up"], ["/try", "Try it"]];

export const about = {};
const name = make("bdi");
const navigation = make("nav");

history.replaceState(null, "", location.pathname); // the token has become a cookie
document.body.prepend(make("header", {}, make("h1", {}, make("small", {}, "Ishara"), " ", name), soundHint, navigation));
document.body.append(lost);

// `setUp` gets the server's settings at each connection, and `draw` its state: at each change, and each second.
export function start(draw, setUp = () => {}) {
  let state;
  const redraw = () => state && draw(state);
  setInterval(redraw, 1000);
  follow("/api/events", (latest) => draw((state = latest)), async () => {
    Object.assign(about, await request("/api/about"));
    setText(name, about.name);
    setUp();
  });
}

// Each page of a terminal's console keeps its call in view, in a bar that is always there.
export function startConsole(draw = () => {}, setUp = undefined) {
  navigation.append(...CONSOLE_PAGES.map(([href, text]) => make("a", { href, ariaCurrent: href === location.pathname ? "page" : null }, text)));
  const call = createCall();
  document.querySelector("header").after(make("ol", { id: "call" }, call));
  start((state) => {
    updateCall(call, state, "/api/acknowledge");
    signalCalls([state], about.name);
    draw(state);
  }, setUp);
}
