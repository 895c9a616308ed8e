import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname } from "node:path";

import { chromium } from "playwright-core";

import { built } from "./support.js";

/** As a plain web server would, this does not know .wasm. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const PATIENCE = 600000;

/** Serves the built playground from a subfolder, and opens it with its frames stopped. */
export async function openPlayground(viewport) {
  const executablePath =
    process.env.CHROMIUM ??
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({
    executablePath,
    timeout: PATIENCE,
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-quic",
      "--disable-gpu-watchdog",
    ],
  });
  const server = createServer((request, response) => {
    const name = basename(request.url.split("?")[0]);
    readFile(built(`playground/${name}`)).then(
      (bytes) =>
        response
          .writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" })
          .end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const folder = `http://127.0.0.1:${server.address().port}/some/folder/`;

  const problems = [];
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(PATIENCE);
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on(
    "request",
    (request) => request.url().startsWith(folder) || problems.push(`fetched ${request.url()}`),
  );
  await page.goto(`${folder}index.html?manual`);
  await page.waitForFunction(() => window.playground ?? document.querySelector(".error"), null, {
    polling: 100,
  });
  const message = await page.textContent("#message");
  if (message) {
    await browser.close();
    throw new Error(message);
  }
  return { page, problems, close: () => browser.close() };
}
