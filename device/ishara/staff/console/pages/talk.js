import { $, buildReplyForm, follow, make, send, setRows, setText, showText, signalCalls, waitedText } from "./common.js";

const STATUS = { idle: "No hand in view", come_closer: "Hand too far away", hand_seen: "Signing", out_of_service: "Out of service" };

function createLine(line) {
  if (line.event === "visit") return make("li", { className: "divider" }, "Start of a visit");
  if (line.event === "reply") return make("li", { className: "ours" }, make("span", { className: "hint" }, "Staff"), make("bdi", {}, line.text));
  const mark = (right, text) => make("button", { className: "quiet", ariaLabel: `${line.text} is ${text.toLowerCase()}`, onclick: () => send("/api/mark", { word_id: line.word_id, right }) }, text);
  return make("li", {}, make("b", { className: "grow" }, make("bdi", {}, line.text)), mark(true, "Right"), mark(false, "Wrong"));
}

function updateLine(row, line) {
  row.querySelectorAll("button").forEach((button, index) => {
    button.ariaPressed = String(line.right === (index === 0));
  });
}

buildReplyForm($("reply"), () => "/api/reply");

follow("/api/events", (state) => {
  setText($("status"), STATUS[state.status] ?? "Starting");
  $("status").dataset.kind = { hand_seen: "good", out_of_service: "bad" }[state.status] ?? "";
  setText($("message"), state.message ?? "");
  setText($("word"), state.word ?? "");
  $("nothing").hidden = Boolean(state.message || state.word);
  showText($("faults"), state.faults?.length ? `Needs attention: ${state.faults.join(", ")}` : "");
  setText($("shown-text"), state.reply ?? "");
  const dark = state.faults?.includes("display");
  setText($("shown-state"), dark ? "The display has failed, so the visitor cannot read:" : "On the display:");
  Object.assign($("shown"), { hidden: !state.reply, className: dark ? "warning" : "shown" });
  $("call").hidden = !state.call_ids.length;
  setText($("waited"), waitedText(state.waited_min));
  $("acknowledge").onclick = () => send("/api/acknowledge", { call_ids: state.call_ids });
  signalCalls(state.call_ids, Math.min(state.call_ids.length, 1));
  setRows($("transcript"), state.transcript.reverse(), (line) => `${line.number} ${line.word_id} ${line.text}`, createLine, updateLine);
});
