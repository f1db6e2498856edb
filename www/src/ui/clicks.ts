/** For a button that turns into its opposite: a double click's second half must not undo the first. */
export function once(action: () => void): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail < 2) action();
  };
}
