export { formatLines, type LineRange, NOWHERE, type Place } from "./fragment";
export { kept, keptScroll, useKeptScroll } from "./kept";
export { CodeLink, Link } from "./Link";
export * from "./router";
