/* The lifetimes of the C objects. */
import type { Heap } from "./heap.js";

/** A C object, which lasts until its handle and all that need it have let go. */
export class Resource {
  private users = 1;
  private readonly needs = new Set<Resource>();

  constructor(
    readonly pointer: number,
    private readonly free: (pointer: number) => void,
  ) {}

  keep(other: Resource): void {
    if (this.needs.has(other)) return;
    this.needs.add(other);
    other.users++;
  }

  release(): void {
    if (--this.users > 0) return;
    this.free(this.pointer);
    this.needs.forEach((other) => other.release());
  }
}

const forgotten = new FinalizationRegistry<Resource>((resource) => resource.release());

export class Caller {
  /** @internal */
  readonly heap: Heap;

  /** @internal */
  constructor(heap: Heap) {
    this.heap = heap;
  }
}

export class Handle extends Caller {
  /** @internal */
  resource: Resource | undefined;

  /** @internal */
  constructor(heap: Heap, resource: Resource) {
    super(heap);
    this.resource = resource;
    forgotten.register(this, resource, this);
  }

  /** Frees it now, rather than when it is garbage-collected. Objects may be destroyed in any
   *  order, and twice. Using one afterwards throws. */
  destroy(): void {
    forgotten.unregister(this);
    this.resource?.release();
    this.resource = undefined;
  }
}
