import type { RouteRow } from "../engine";
import type { Tone } from "../ui";
import "./routes.css";

const TONES: Partial<Record<string, Tone>> = {
  GET: "info",
  POST: "success",
  PUT: "warning",
  PATCH: "warning",
  DELETE: "danger",
};

/** `GET /users/{id}`, which is also a target. */
export function labelOf({ method, route }: RouteRow): string {
  return `${method} ${route}`;
}

export function Method({ of: { method } }: { of: RouteRow }) {
  return (
    <span class="badge method" data-tone={TONES[method]}>
      {method}
    </span>
  );
}
