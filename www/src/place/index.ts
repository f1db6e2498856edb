export { formatLines, type LineRange, NOWHERE, type Place } from "./fragment";
export { CodeLink, Link } from "./Link";
export * from "./router";
