/** Calls `action` at once, and then at most once in each period, with the latest value. */
export function throttled<T>(milliseconds: number, action: (value: T) => void) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let waiting: { value: T } | undefined;

  function call(value: T): void {
    if (timer !== undefined) {
      waiting = { value };
      return;
    }
    timer = setTimeout(() => {
      const next = waiting;
      cancel();
      if (next) call(next.value);
    }, milliseconds);
    action(value);
  }

  function cancel(): void {
    clearTimeout(timer);
    timer = waiting = undefined;
  }

  return Object.assign(call, { cancel });
}
