/* The keyboard, the mouse and the buttons on the screen, which act as keys. */
import type { Game } from "./game.js";
import { MATERIALS } from "./game.js";
import { element } from "./panel.js";
import type { Intent } from "./player.js";

const TOOLS = { KeyF: "shoot", KeyQ: "dig", KeyE: "build" } as const;
type ToolKey = keyof typeof TOOLS;
const REPEAT_SECONDS = 0.25;
const RADIANS_A_SECOND = 1.9;
const RADIANS_A_PIXEL = 0.004;
/** A press that moves further is a drag, not a click. */
const CLICK_PIXELS = 5;

export class Input {
  private readonly held = new Set<string>();
  /** Pressed since the last frame, however briefly. */
  private readonly pressed = new Set<string>();
  private readonly buttons = new Map<string, HTMLElement>();
  private readonly look = { left: 0, up: 0 };
  private tool: ToolKey = "KeyF";
  private untilRepeat = 0;

  constructor(canvas: HTMLCanvasElement) {
    for (const button of document.querySelectorAll<HTMLElement>("[data-key]")) {
      const key = button.dataset.key ?? "";
      this.buttons.set(key, button);
      button.onpointerdown = (event) => {
        button.setPointerCapture(event.pointerId);
        this.setKey(key, true);
      };
      button.onlostpointercapture = () => this.setKey(key, false);
      button.onclick = (event) => event.detail === 0 && this.pressed.add(key);
    }
    const onKey = (event: KeyboardEvent): void => {
      const key = event.code === "ShiftRight" ? "ShiftLeft" : event.code;
      const down = event.type === "keydown";
      if (!this.buttons.has(key) && !key.startsWith("Arrow")) return;
      if (down && (event.ctrlKey || event.metaKey || event.altKey)) return;
      event.preventDefault();
      if (!event.repeat) this.setKey(key, down);
    };
    addEventListener("keydown", onKey);
    addEventListener("keyup", onKey);
    addEventListener("blur", () => this.held.forEach((key) => this.setKey(key, false)));
    this.followPointer(canvas);
    this.choose(this.tool);
  }

  /** Turns the player and uses the tools, and gives what is left for the move. */
  apply(game: Game, seconds: number): Intent {
    const down = (key: string): boolean => this.held.has(key) || this.pressed.has(key);
    const axis = (more: string, less: string): number => Number(down(more)) - Number(down(less));
    game.player.turn(
      this.look.left + axis("ArrowLeft", "ArrowRight") * RADIANS_A_SECOND * seconds,
      this.look.up + axis("ArrowUp", "ArrowDown") * RADIANS_A_SECOND * seconds,
    );
    this.look.left = this.look.up = 0;

    this.untilRepeat -= seconds;
    for (const key of Object.keys(TOOLS) as ToolKey[]) {
      if (this.pressed.has(key) || (this.held.has(key) && this.untilRepeat <= 0)) {
        game[TOOLS[key]]();
        this.untilRepeat = REPEAT_SECONDS;
        this.choose(key);
      }
    }
    if (this.pressed.has("KeyR")) game.material = (game.material + 1) % MATERIALS.length;

    const intent = {
      forward: axis("KeyW", "KeyS"),
      right: axis("KeyD", "KeyA"),
      jump: down("Space"),
      sneak: down("ShiftLeft"),
    };
    this.pressed.clear();
    return intent;
  }

  private setKey(key: string, down: boolean): void {
    if (down) [this.held, this.pressed].forEach((keys) => keys.add(key));
    else this.held.delete(key);
    this.buttons.get(key)?.classList.toggle("held", down);
  }

  private choose(tool: ToolKey): void {
    this.tool = tool;
    for (const key in TOOLS)
      this.buttons.get(key)?.setAttribute("aria-pressed", String(key === tool));
  }

  private followPointer(canvas: HTMLCanvasElement): void {
    let drag: { x: number; y: number; pixels: number } | undefined;
    const isLocked = (): boolean => document.pointerLockElement === canvas;
    canvas.onpointerdown = (event) => {
      if (isLocked()) return void this.pressed.add(this.tool);
      canvas.setPointerCapture(event.pointerId);
      drag = { x: event.clientX, y: event.clientY, pixels: 0 };
    };
    canvas.onpointermove = (event) => {
      let [across, down] = isLocked() ? [event.movementX / 2, event.movementY / 2] : [0, 0];
      if (drag) {
        [across, down] = [event.clientX - drag.x, event.clientY - drag.y];
        drag = {
          x: event.clientX,
          y: event.clientY,
          pixels: drag.pixels + Math.hypot(across, down),
        };
      }
      this.look.left -= across * RADIANS_A_PIXEL;
      this.look.up -= down * RADIANS_A_PIXEL;
    };
    canvas.onpointerup = () => drag && drag.pixels < CLICK_PIXELS && this.pressed.add(this.tool);
    canvas.onlostpointercapture = () => (drag = undefined);
    // A frame may forbid the lock, and then dragging goes on working.
    element("lock").onclick = () =>
      Promise.resolve(canvas.requestPointerLock()).catch(() => undefined);
  }
}
