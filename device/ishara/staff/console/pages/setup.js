import { about, startConsole } from "./common.js";
import { $, setText } from "./dom.js";
import { follow } from "./link.js";

const PALM_SCALE = 0.4; // the share of the picture at the "near" end

function drawScene(canvas, aim) {
  canvas.height = Math.round(canvas.width / aim.aspect); // which also clears it
  const { width, height } = canvas;
  const pen = canvas.getContext("2d");
  Object.assign(pen, { strokeStyle: "#8fa3b5", lineWidth: 3, lineCap: "round" });
  pen.setLineDash([12, 12]);
  const inner = 1 - 2 * aim.edge_share;
  pen.strokeRect(width * aim.edge_share, height * aim.edge_share, width * inner, height * inner);
  pen.setLineDash([]);
  for (const hand of aim.hands) {
    const points = hand.points.map(([x, y]) => [x * width, y * height]);
    Object.assign(pen, hand.attended ? { strokeStyle: "#ffd84d", lineWidth: 8 } : { strokeStyle: "#b7c4d0", lineWidth: 3 });
    pen.beginPath();
    for (const [from, to] of about.bones ?? []) {
      pen.moveTo(...points[from]);
      pen.lineTo(...points[to]);
    }
    pen.stroke();
  }
}

function drawGauge(gauge, value, [low, high], scale, [under, over], trouble = "") {
  const percent = (share) => `${Math.min(share / scale, 1) * 100}%`;
  Object.assign(gauge.querySelector("i").style, { left: percent(low), width: percent(high - low) });
  const marker = gauge.querySelector("b");
  marker.hidden = value === null;
  marker.style.left = percent(value);
  setText(gauge.querySelector("output"), value === null ? "Not known" : value < low ? under : value > high ? over : trouble || "Good");
}

startConsole();
follow("/api/aim", (aim) => {
  setText($("advice"), aim.advice);
  $("advice").dataset.kind = aim.good ? "good" : "";
  drawScene($("scene"), aim);
  drawGauge($("distance"), aim.palm_share, aim.palm_range, PALM_SCALE, ["Too far", "Too near"]);
  drawGauge($("light"), aim.light, aim.light_range, 1, ["Too dark", "Too bright"], { backlit: "Backlit", dark: "Too dark", flickering: "Flickering" }[aim.trouble]);
});
