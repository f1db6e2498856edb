/** A dowsing rod over water. */
export function Ripples({ moving }: { moving?: boolean }) {
  return (
    <svg class="ripples" data-moving={moving} viewBox="0 0 200 112" aria-hidden="true">
      <ellipse cx="100" cy="86" rx="96" ry="23" />
      <ellipse cx="100" cy="86" rx="64" ry="15" />
      <ellipse cx="100" cy="86" rx="32" ry="7.5" />
      <path d="M68 8c17 2 32 17 32 38 0-21 15-36 32-38M100 44v24" />
      <circle cx="100" cy="85" r="5.5" />
    </svg>
  );
}
