/// The shop's cart.
library;

import 'package:shop/money.dart' show Price;

part 'cart.g.dart';

const maxItems = 50;

typedef Listener = void Function(Cart cart);

/// Holds what a customer wants.
@immutable
class Cart extends Basket with Priced {
  static const currency = 'EUR';
  final List<Item> _items;

  const Cart(this._items, {super.key});

  /// A cart with nothing in it.
  Cart.empty() : this([]);

  factory Cart.fromJson(Map<String, Object?> json) => _$CartFromJson(json);

  int get size => _items.length;

  /// Adds up the prices.
  @override
  Future<Price> total(
    double taxRate, {
    required bool rounded,
  }) async {
    Price gross(Item item) {
      return item.price * (1 + taxRate);
    }

    return _items.map(gross).sum;
  }

  Item operator [](int index) => _items[index];

  void _reset() {}
}

mixin Priced {
  Price price();
}

enum Size { small, large }

extension SkuText on String {
  String toSku() => toUpperCase();
}

extension type Sku(String code) {
  bool get isValid => code.isNotEmpty;
}

void main() {
  test('starts empty', () {
    expect(Cart.empty().size, 0);
  });
}
