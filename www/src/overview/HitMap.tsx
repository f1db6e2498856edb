import { tree } from "../files/store";
import { hits } from "../search/store";
import { Treemap } from "./Treemap";

export function HitMap() {
  return (
    <section class="hit-map" aria-label="Where the hits are">
      {tree.value && <Treemap root={tree.value} hits={hits.value} />}
    </section>
  );
}
