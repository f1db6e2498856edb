/**
 * Works through `items`, which may be produced as work goes on, with `width` of them under way.
 * After a failure it starts no more, and rejects once those under way have ended.
 */
export async function forEachConcurrently<T>(
  items: Iterable<T>,
  width: number,
  work: (item: T) => Promise<void>,
): Promise<void> {
  const iterator = items[Symbol.iterator]();
  const errors: unknown[] = [];
  const lane = async () => {
    try {
      while (errors.length === 0) {
        const next = iterator.next();
        if (next.done) return;
        await work(next.value);
      }
    } catch (error) {
      errors.push(error);
    }
  };
  await Promise.all(Array.from({ length: width }, lane));
  if (errors.length > 0) throw errors[0];
}

export async function mapConcurrently<T, R>(
  items: readonly T[],
  width: number,
  map: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  await forEachConcurrently(items.entries(), width, async ([place, item]) => {
    results[place] = await map(item);
  });
  return results;
}

/** Gives a function to await within a run of work. Every `ms`, it lets other tasks have a turn. */
export function breather(ms: number): () => Promise<void> {
  let [turn, due] = [Promise.resolve(), 0];
  return () => {
    if (performance.now() >= due) {
      due = Infinity;
      turn = nextTask().then(() => {
        due = performance.now() + ms;
      });
    }
    return turn;
  };
}

/** Not a timer, which a hidden tab would hold back for a second. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = () => (port1.close(), resolve())));
}

/** Stops waiting when `signal` aborts. The work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Makes each key's value once. A failure is forgotten, so that the next call tries again. */
export function remembered<K, V>(
  make: (key: K) => Promise<V>,
  made = new Map<K, Promise<V>>(),
): (key: K) => Promise<V> {
  return (key) => {
    let value = made.get(key);
    if (!value) {
      made.set(key, (value = make(key)));
      value.catch(() => made.delete(key));
    }
    return value;
  };
}
