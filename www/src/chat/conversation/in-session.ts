/** Uses `sessionStorage` for what may be done without. Null if it is blocked or full. */
export function inSession<Result>(use: (storage: Storage) => Result): Result | null {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
