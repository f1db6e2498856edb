/** The right to write a project, which the browser takes back from a tab that closes. */

/**
 * The browser may refuse a lock that this worker has only just released, as if another tab held it.
 * So a release waits this long, and a request in that time takes the lock over.
 */
const LINGER_MS = 50;

const lingering = new Map<string, { release: () => void; timer: ReturnType<typeof setTimeout> }>();

/** Says whether the lock was granted. It is held, or waited for, until `signal` aborts. */
export async function lock(id: string, wait: boolean, signal: AbortSignal): Promise<boolean> {
  const own = lingering.get(id);
  lingering.delete(id);
  clearTimeout(own?.timer);
  const release = own?.release ?? (await acquire(id, wait ? { signal } : { ifAvailable: true }));
  if (!release) return false;
  const linger = () => {
    const timer = setTimeout(() => (lingering.delete(id), release()), LINGER_MS);
    lingering.set(id, { release, timer });
  };
  if (signal.aborted) linger();
  else signal.addEventListener("abort", linger);
  return true;
}

/** Resolves with the way to release the lock, or with null if it was not available. */
function acquire(id: string, options: LockOptions): Promise<(() => void) | null> {
  return new Promise((resolve, reject) => {
    const hold = (lock: Lock | null) =>
      lock ? new Promise<void>((release) => resolve(release)) : resolve(null);
    navigator.locks.request(nameOf(id), options, hold).catch(reject);
  });
}

export async function isLockWanted(id: string): Promise<boolean> {
  const { pending = [] } = await navigator.locks.query();
  return pending.some(({ name }) => name === nameOf(id));
}

function nameOf(id: string): string {
  return `dowse-project:${id}`;
}
