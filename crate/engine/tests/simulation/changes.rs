//! The list of what has changed.

use dowse_engine::{Request, SymbolChange};

use crate::world::*;

const CART: &str = "class Cart:\n    def add(self, item):\n        self.items.append(item)\n        return Cart\n\n    def total(self):\n        return sum(self.items)\n";
const PRICES: &str =
    "def price(item):\n    return item.cents\n\ndef tax(sum):\n    return sum / 5\n";

fn listed(tab: &Tab) -> Vec<String> {
    let line = |SymbolChange { change, path, qualified_name, formerly, .. }| {
        let formerly = formerly.map(|name| format!(" was {name}")).unwrap_or_default();
        format!("{change:?} {path}:{qualified_name}{formerly}")
    };
    tab.shown().changes.into_iter().map(line).collect()
}

#[test]
fn changes_add_up_in_every_tab_until_they_are_seen() {
    simulate(1, async |world| {
        world.write("cart.py", CART);
        world.write("prices.py", PRICES);
        let tabs = [world.tab_with_project().await, world.tab().await];
        settle().await;
        assert_eq!(listed(&tabs[0]), [""; 0]);
        for (path, text) in [
            ("prices.py", PRICES.replace("cents", "pence")),
            ("new.py", "def draft():\n    pass\n".into()),
            ("cart.py", CART.replace("sum", "len")),
            ("new.py", "def draft():\n    return 1\n".into()),
            ("cart.py", CART.into()),
            ("notes.txt", "words\n".into()),
        ] {
            world.write(path, text);
            seconds(10).await;
        }
        let all = ["Added new.py:draft", "Added notes.txt:", "Changed prices.py:price"];
        assert_eq!([listed(&tabs[0]), listed(&tabs[1])], [all, all]);

        tabs[0].library.handle(Request::ChangesSeen).await.unwrap();
        tabs[0].library.handle(Request::Refresh).await.unwrap();
        assert_eq!(listed(&tabs[0]), all);
        assert_eq!(tabs.each_ref().map(|tab| tab.shown().changes_are_seen), [true, false]);
        world.delete("new.py");
        settle().await;
        assert_eq!(listed(&tabs[0]), ["Removed new.py:draft"]);
        assert_eq!(listed(&tabs[1]), all[1..]);
    });
}

#[test]
fn a_rename_is_one_change() {
    let moved = "Renamed lib/cost.py: was prices.py";
    for (old, new, text, expected) in [
        ("prices.py", "lib/cost.py", PRICES.into(), &[moved][..]),
        ("prices.py", "lib/cost.py", PRICES.replace('5', "4"), &[moved, "Changed lib/cost.py:tax"]),
        (
            "prices.py",
            "prices.py",
            PRICES.replace("tax", "vat"),
            &["Renamed prices.py:vat was tax"],
        ),
        (
            "cart.py",
            "bag.py",
            CART.replace("sum", "len"),
            &["Renamed bag.py: was cart.py", "Changed bag.py:Cart.total"],
        ),
        ("cart.py", "cart.py", CART.replace("Cart", "Bag"), &["Renamed cart.py:Bag was Cart"]),
        (
            "prices.py",
            "stock.py",
            "def count(shelf):\n    return len(shelf)\n".into(),
            &["Removed prices.py:price", "Removed prices.py:tax", "Added stock.py:count"],
        ),
    ] {
        simulate(1, async |world| {
            world.write("cart.py", CART);
            world.write("prices.py", PRICES);
            let tab = world.tab_with_project().await;
            // The two halves of a move may reach the engine apart.
            world.delete(old);
            settle().await;
            world.write(new, text);
            settle().await;
            assert_eq!(listed(&tab), expected);
        });
    }
}
