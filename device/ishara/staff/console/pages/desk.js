import { $, buildReplyForm, follow, make, send, setRows, setText, showText, signalCalls, waitedText } from "./common.js";

const SHOWN = "The terminal has shown the reply.";

let state = { terminals: [] };
let replyingTo;

const address = (terminalId, action) => `/api/terminals/${encodeURIComponent(terminalId)}/${action}`;
const byId = (terminal) => terminal.terminal_id;

// With no broker, nothing is known of any terminal.
function condition(terminal) {
  if (state.problem) return ["Unknown", ""];
  if (!terminal.online) return ["Offline", "bad"];
  return terminal.faults.length ? [`Fault: ${terminal.faults.join(", ")}`, "warning"] : ["Online", "good"];
}

function openReply(terminal) {
  replyingTo = terminal.terminal_id;
  $("reply").reset();
  draw();
  $("dialog").showModal();
  $("reply").querySelector("input").focus();
}

const nameAndTag = () => [make("b", { className: "name", dir: "auto" }), make("span", { className: "tag" })];

function updateNameAndTag(row, terminal) {
  const [text, kind] = condition(terminal);
  setText(row.querySelector(".name"), terminal.name);
  setText(row.querySelector(".tag"), text);
  row.querySelector(".tag").dataset.kind = kind;
}

function createCall(terminal) {
  const facts = make("div", { className: "grow" }, ...nameAndTag(), make("p", { className: "waited" }), make("p", { className: "said", dir: "auto" }));
  const reply = make("button", { className: "quiet", onclick: () => openReply(terminal) }, "Reply");
  return make("li", { className: "card call" }, facts, make("div", { className: "entry" }, make("button", { className: "answer" }, "I am coming"), reply));
}

function updateCall(row, terminal) {
  updateNameAndTag(row, terminal);
  setText(row.querySelector(".waited"), `Calling ${waitedText(terminal.waited_min)}`);
  showText(row.querySelector(".said"), terminal.text);
  const answer = row.querySelector(".answer");
  answer.ariaLabel = `I am coming to ${terminal.name}`;
  answer.onclick = () => send(address(terminal.terminal_id, "acknowledge"), { call_ids: terminal.call_ids });
}

function createTile(terminal) {
  return make("li", {}, make("button", { className: "card tile", onclick: () => openReply(terminal) }, ...nameAndTag(), make("span", { className: "hint note", dir: "auto" })));
}

function updateTile(row, terminal) {
  updateNameAndTag(row, terminal);
  const note = terminal.call_ids.length ? "Calling" : terminal.unconfirmed ? "Answered, but it has not heard yet" : terminal.text;
  showText(row.querySelector(".note"), note);
}

function replyState(terminal) {
  if (!terminal.online) return "This terminal is offline and cannot show a reply.";
  if (terminal.faults.includes("display")) return "This terminal's display has failed and cannot show a reply.";
  if (terminal.reply_legible === null) return "";
  return terminal.reply_legible ? SHOWN : "The display has no font for part of that reply. Write it another way.";
}

function draw() {
  const { terminals } = state;
  const calling = terminals.filter((terminal) => terminal.call_ids.length).sort((one, other) => other.waited_min - one.waited_min);
  const offline = state.problem ? 0 : terminals.filter((terminal) => !terminal.online).length;
  const wanted = $("filter").value.trim().toLowerCase();
  const listed = terminals.filter((terminal) => terminal.name.toLowerCase().includes(wanted));
  const troubled = (terminal) => !terminal.online || terminal.faults.length > 0;
  showText($("problem"), state.problem ? `New calls cannot arrive just now. ${state.problem}` : "");
  setText($("calls-title"), calling.length ? `Calls (${calling.length})` : "No calls are waiting");
  setText($("terminals-title"), `Terminals (${terminals.length}${offline ? `, ${offline} offline` : ""})`);
  setRows($("calls"), calling, byId, createCall, updateCall);
  setRows($("terminals"), listed.sort((one, other) => troubled(other) - troubled(one)), byId, createTile, updateTile);
  signalCalls(calling.flatMap((terminal) => terminal.call_ids), calling.length);

  const chosen = terminals.find((terminal) => terminal.terminal_id === replyingTo);
  if (!chosen) return $("dialog").close();
  setText($("dialog-title"), `Reply to ${chosen.name}`);
  showText($("dialog-text"), chosen.text);
  showText($("dialog-state"), replyState(chosen));
  $("dialog-state").className = replyState(chosen) === SHOWN ? "shown" : "warning";
}

buildReplyForm($("reply"), () => address(replyingTo, "reply"));
$("filter").oninput = draw;

follow("/api/events", (latest) => {
  state = latest;
  draw();
});
