// @flow strict-local
import type {Item} from './item';

export opaque type Sku: string = string;

type Props = {
  ...ViewProps,
  +items: $ReadOnlyArray<Item>,
  +format: Item => string,
  onPick?: ?(Item, number) => void,
  ...
};

/** Lists what a customer wants. */
export class Cart<+T> extends Component<Props> {
  +limit: number = 50;

  total(rate: ?number): number {
    return sum(this.props.items) * (rate ?? 1);
  }

  render(): Node {
    return <List items={(this.props.items: any)} />;
  }
}

export const isEmpty = (cart: Cart<>): boolean => cart.total() === 0;

export component Badge(count: number) renders Text {
  return <Text>{count}</Text>;
}
