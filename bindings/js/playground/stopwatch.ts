/* Each stage's time in a frame. Browsers blur their clock, so it is a mean over many. */

export const KERNEL_STAGES = [
  "Move the crowd",
  "Part the crowd",
  "Lines of sight",
  "Player and aim",
] as const;
export const SCRIPT_STAGES = ["Steer (script)", "Draw (three.js)"] as const;
export type Stage = (typeof KERNEL_STAGES)[number] | (typeof SCRIPT_STAGES)[number];

export class Stopwatch {
  frames = 0;
  private readonly sums = new Map<Stage, number>();

  time(stage: Stage, work: () => void): void {
    const start = performance.now();
    work();
    this.sums.set(stage, (this.sums.get(stage) ?? 0) + performance.now() - start);
  }

  /** In milliseconds, since the last reset. */
  mean(stage: Stage): number {
    return (this.sums.get(stage) ?? 0) / Math.max(this.frames, 1);
  }

  reset(): void {
    this.frames = 0;
    this.sums.clear();
  }
}
