/* Starts the playground. With ?manual in the address no frame runs by itself: a test or a
 * screenshot calls `playground.step()` and `playground.draw()`. */
import * as T from "../dist/index.js";
import { Game } from "./game.js";
import { Input } from "./input.js";
import { makeVillage, openLevel, type Level } from "./level.js";
import { acceptFiles, element, offer, say, showScore, showTimes, withCommas } from "./panel.js";
import { buildDock } from "./rides.js";
import { Stopwatch } from "./stopwatch.js";
import { View } from "./view.js";

const CROWDS = [500, 2000, 8000, 20000];
const LONGEST_FRAME = 0.1;
const MESHING_MILLISECONDS = 12;
const REPORT_SECONDS = 0.5;

const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

class Playground {
  game: Game;
  private readonly village: Level;
  private readonly stopwatch = new Stopwatch();
  private readonly view: View;
  private readonly input: Input;
  private crowdSize = CROWDS[1];
  private time = 0;
  private nextReport = 0;

  constructor(readonly tuff: T.Tuff) {
    const canvas = element<HTMLCanvasElement>("view");
    this.view = new View(tuff, canvas, Math.max(...CROWDS));
    this.input = new Input(canvas);
    this.village = makeVillage(tuff);
    buildDock(this.village);
    this.game = this.enter(this.village);

    const backends = tuff
      .backends()
      .map((name): [string, string] => [name === "scalar" ? "Scalar" : "SIMD", name]);
    offer("backends", backends, (name) => tuff.setBackend(name), tuff.backend());
    const crowds = CROWDS.map((size): [string, number] => [withCommas(size), size]);
    offer(
      "crowds",
      crowds,
      (size) => this.game.crowd.resize((this.crowdSize = size)),
      this.crowdSize,
    );
    element("village").onclick = () => this.replaceGame(this.village, "");
    element<HTMLDetailsElement>("panel").open = innerWidth >= 760 && innerHeight >= 440;
    acceptFiles((file) => void this.open(file));
    say("");
  }

  step(seconds: number): void {
    this.time += seconds;
    this.game.step(this.input.apply(this.game, seconds), seconds);
  }

  draw(meshingTime = Infinity): void {
    if (this.time >= this.nextReport) {
      showTimes(this.stopwatch);
      this.stopwatch.reset();
      this.nextReport = this.time + REPORT_SECONDS;
    }
    showScore(this.game);
    this.stopwatch.time("Draw (three.js)", () => this.view.draw(this.game, this.time, meshingTime));
  }

  run(last = performance.now()): void {
    requestAnimationFrame((now) => {
      this.step(Math.min(Math.max((now - last) / 1000, 0.001), LONGEST_FRAME));
      this.draw(MESHING_MILLISECONDS);
      this.run(now);
    });
  }

  private enter(level: Level): Game {
    const game = new Game(this.tuff, level, this.stopwatch);
    game.crowd.resize(this.crowdSize);
    const places = Object.keys(game.places).map((name): [string, string] => [name, name]);
    offer("places", places, (name) => game.player.goTo(game.places[name]));
    return game;
  }

  private replaceGame(level: Level, message: string): void {
    const old = this.game;
    this.game = this.enter(level);
    old.destroy();
    say(message);
  }

  private async open(file: File): Promise<void> {
    try {
      const level = openLevel(this.tuff, file.name, await file.arrayBuffer(), this.village);
      this.replaceGame(level, [`Opened ${file.name}.`, ...level.warnings.slice(0, 3)].join("\n"));
    } catch (error) {
      say(messageOf(error), true);
    }
  }
}

try {
  const playground = new Playground(await T.loadTuff());
  Object.assign(window, { playground });
  if (!new URLSearchParams(location.search).has("manual")) playground.run();
} catch (error) {
  say(
    `The playground needs WebGL 2 and WebAssembly with SIMD, and could not start: ${messageOf(error)}`,
    true,
  );
}
