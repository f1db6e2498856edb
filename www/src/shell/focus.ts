/**
 * When the focused element goes away, browsers drop the focus to the top of the page. This hands
 * it to the nearest enclosing region instead: a dialog, or any element with `tabindex="-1"`.
 */
export function keepFocus(): void {
  let trail: HTMLElement[] = [];
  let isCheckPlanned = false;

  addEventListener("focusin", (event) => {
    trail = event.composedPath().filter((node) => node instanceof HTMLElement);
  });

  function check() {
    isCheckPlanned = false;
    const [focused, ...around] = trail;
    if (!focused || isShown(focused)) return;
    const regions = around.filter((element) =>
      element.matches('dialog, [tabindex="-1"]:not(a, button)'),
    );
    const home = regions.find(isShown) ?? document.querySelector("main");
    home?.focus({ preventScroll: true });
  }

  new MutationObserver(() => {
    if (!isCheckPlanned) requestAnimationFrame(check);
    isCheckPlanned = true;
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["data-tree"] });
}

function isShown(element: HTMLElement): boolean {
  return element.getClientRects().length > 0;
}
