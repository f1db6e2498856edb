import { ListTree } from "lucide";
import { Link, OVERVIEW, type Place } from "../place";
import { Icon } from "../ui";

/** `target` names a function, a type, or a route as in `GET /users/{id}`. */
export function callTreePlace(target: string): Partial<Place> {
  return { ...OVERVIEW, view: "calls", of: target };
}

export function CallTreeLink({ target }: { target: string }) {
  return (
    <Link class="button small" to={callTreePlace(target)}>
      <Icon of={ListTree} size={14} /> Call tree
    </Link>
  );
}
