/* usage: node compare.js NATIVE_BENCH [ROUNDS]
 * The contenders take turns, and each keeps its least processor time. */
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { createInterface } from "node:readline";

import { peers } from "./peers.js";
import { ROWS, rows, tuff, workloads } from "./workloads.js";

const [program, rounds = 9] = process.argv.slice(2);
const NATIVE_TARGET = 1.7;
/** Others break ties at edges in their own way. */
const LEAST_AGREEMENT = 0.99;

const arrays = Object.values(rows).flatMap((axes) => Object.values(axes));
writeFileSync(`${program}.rows`, Buffer.concat(arrays.map((array) => Buffer.from(array.buffer))));
const native = spawn(program, [`${program}.rows`], { stdio: ["pipe", "pipe", "inherit"] });
const replies = createInterface(native.stdout)[Symbol.asyncIterator]();

const best = new Map();
const record = (key, time) => best.set(key, Math.min(time, best.get(key) ?? Infinity));

function time(key, count, run) {
  const start = process.cpuUsage();
  const result = run();
  const { user, system } = process.cpuUsage(start);
  record(key, (1000 * (user + system)) / count);
  return result;
}

let nativeBackend;
for (let round = 0; round < rounds; round++) {
  const answers = {};
  for (const [name, run] of Object.entries(workloads)) {
    native.stdin.write(`${name}\n`);
    const [nanoseconds, sum, backend] = (await replies.next()).value.split(" ");
    record(`${name}/native`, Number(nanoseconds));
    nativeBackend = backend;
    for (const own of tuff.backends()) {
      tuff.setBackend(own);
      const { count, flags } = (answers[name] = time(`${name}/${own}`, ROWS, run));
      if ((count ?? flags.reduce((a, b) => a + b)) !== Number(sum))
        throw new Error(`${name}: ${own} and native differ`);
    }
  }
  for (const peer of peers) {
    const out = new Float64Array(peer.rows);
    time(peer, peer.rows, () => peer.run(out));
    const { distance, center } = answers[peer.workload];
    peer.agreement =
      out.filter((value, i) => Math.abs(value - (distance?.[i] ?? center[3 * i])) < 2e-3).length /
      out.length;
    if (peer.agreement < LEAST_AGREEMENT)
      throw new Error(`${peer.name} agrees on only ${peer.agreement} of the rows`);
  }
}
native.stdin.end();

const line = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const shown = (key) => best.get(key).toFixed(best.get(key) < 100 ? 1 : 0);
const verdict = (target, met) => `${target}: ${met ? "met" : "missed"}`;

console.log(
  `Nanoseconds a row, on ${cpus()[0].model.trim()} with Node ${process.versions.node}.\n`,
);
line(
  "Workload",
  `Native \`${nativeBackend}\``,
  "`wasm`",
  "`scalar` in WebAssembly",
  "`wasm` over native",
);
line(...Array(5).fill("---"));
const ratios = Object.keys(workloads).map((name) => {
  const ratio = best.get(`${name}/wasm`) / best.get(`${name}/native`);
  line(
    `\`${name}\``,
    ...["native", "wasm", "scalar"].map((who) => shown(`${name}/${who}`)),
    ratio.toFixed(2),
  );
  return ratio;
});
const mean = ratios.reduce((a, b) => a * b) ** (1 / ratios.length);
line(
  "Geometric mean",
  "",
  "",
  "",
  `${mean.toFixed(2)} (at most ${verdict(NATIVE_TARGET, mean <= NATIVE_TARGET)})`,
);

console.log();
line("Contender", "Workload", "Time", "Same answers", "Over a `wasm` batch");
line(...Array(5).fill("---"));
for (const peer of peers) {
  const ratio = best.get(peer) / best.get(`${peer.workload}/wasm`);
  const note = peer.target ? ` (at least ${verdict(peer.target, ratio >= peer.target)})` : "";
  line(
    peer.name,
    `\`${peer.workload}\``,
    shown(peer),
    `${(100 * peer.agreement).toFixed(2)}%`,
    ratio.toFixed(1) + note,
  );
}
