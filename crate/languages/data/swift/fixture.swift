import Foundation

public let maxItems = 50

typealias Items = [Item]

/// Holds what a customer wants.
@MainActor
public final class Cart: Basket {
    private var items: Items = []

    /// How many items there are.
    public private(set) var size: Int = 0

    public init(owner: Customer) {
        self.owner = owner
    }

    /// Adds up the prices.
    /// - Parameter taxRate: Between 0 and 1.
    @discardableResult
    open func total(
        at taxRate: Double,
        rounded: Bool = true
    ) throws -> Price {
        items.map(\.price).reduce(0, +) * taxRate
    }

    subscript(index: Int) -> Item {
        items[index]
    }
}

struct Item {
    var label: String {
        name.uppercased()
    }
}

public protocol Priced {
    func price() -> Price
}

enum Size {
    case small, large
}

extension Cart: Equatable {
    fileprivate func clear() {
        items.removeAll()
    }
}

func checkout(_ cart: Cart) async {
    await cart.pay()
}
