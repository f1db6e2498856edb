import { SearchX } from "lucide";
import { Link, OVERVIEW } from "../place";
import { Empty } from "../ui";

/** Stands in for a view whose subject is gone, as after an edit or in a link from elsewhere. */
export function Unanswered({ title, reason }: { title: string; reason: string }) {
  return (
    <Empty icon={SearchX} title={title}>
      <p>{reason}</p>
      <Link to={OVERVIEW}>Go to the overview</Link>
    </Empty>
  );
}
