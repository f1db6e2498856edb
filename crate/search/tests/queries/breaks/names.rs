use super::*;

pub const RENAME: &str = "
=== mail.py
 class Letter:
-    def send(self):
+    def post(self):
         return 1
 class Parcel:
     def send(self):
         return 2
=== desk.py
 from mail import Letter, Parcel
 def clear(letter: Letter, parcel: Parcel):
     letter.send()
     parcel.send()
 def close():
     clear(None, None)
";
pub const RENAMED: [&str; 1] = ["letter.send() | Letter.send was renamed to post"];

#[test]
fn a_renamed_method_breaks_its_own_calls_and_their_callers_are_reached() {
    for Impact { broken, callers, .. } in check(RENAME, &RENAMED) {
        let Broken { path, line, column, name, from, .. } = &broken[0];
        assert_eq!(
            (&**path, *line, *column, &**name, &*from.name),
            ("desk.py", 3, 12, "send", "clear")
        );
        let callers = callers.iter().map(|it| (&*it.symbol.name, it.hops, it.broken));
        assert_eq!(Vec::from_iter(callers), [("clear", 1, true), ("close", 2, false)]);
    }
}

#[test]
fn a_use_that_is_mended_is_not_broken_and_one_that_is_only_edited_or_new_is() {
    let case = "
=== sum.ts
-export const percent = (n: number) => n / 100;
+export const share = (n: number) => n / 100;
 export const other = 1;
=== mended.ts
-import { percent } from './sum';
+import { share } from './sum';
-export const a = percent(1);
+export const a = share(1);
=== edited.ts
-import { percent } from './sum';
+import { other, percent } from './sum';
-export const b = percent(2);
+// percent(2) was too little
+export const b = percent(3) + other;
=== - new.ts
+import { percent } from './sum';
";
    let [before, after] = check(
        case,
        &[
            "import { other, percent } from './sum'; | percent was renamed to share",
            "export const b = percent(3) + other; | percent was renamed to share",
            "import { percent } from './sum'; | percent was renamed to share?",
        ],
    );
    assert!(before.broken.iter().all(|it| !it.is_indexed));
    assert!(after.broken.iter().all(|it| it.is_indexed));
    assert_notes(&[after], "percent is gone, and still stands as text at edited.ts:2.");
}

#[test]
fn a_use_is_broken_if_only_its_import_is_mended_or_dropped() {
    let case = "
=== sums.py
-def percent(n): pass
+def share(n): pass
 def total(n): pass
=== view.py
-from sums import percent, total
+from sums import share
 percent(1)
 total(1)
";
    let dropped = "total(1) | total is no longer found from here?";
    check(case, &["percent(1) | percent was renamed to share", dropped]);
}

#[test]
fn fields_constants_and_types_break_their_uses() {
    let case = "
=== shop/cart.go
 package shop
-const Limit = 3
-type Coupon struct{}
+type Voucher struct{}
 type Cart struct {
-\tTotal int
+\tSum int
 }
=== shop/till.go
 package shop
 func Ring(cart Cart,
 \tcoupon Coupon) bool {
 \tcart.Total = 1
 \treturn Limit > 1
 }
";
    check(
        case,
        &[
            "coupon Coupon) bool { | Coupon was renamed to Voucher",
            "cart.Total = 1 | Cart.Total was renamed to Sum",
            "return Limit > 1 | Limit was removed",
        ],
    );
}

#[test]
fn a_moved_file_breaks_its_importers_and_its_own_relative_imports() {
    let case = "
=== ip.ts net/address.ts
 import { DOT } from './marks';
 export function parse() { return 1; }
=== marks.ts
 export const DOT = '.';
=== main.ts
 import { parse } from './ip';
 export function start() { return parse(); }
=== mended.ts
-import { parse } from './ip';
+import { parse } from './net/address';
 export function stop() { return parse(); }
";
    for side in [0, 1] {
        let mut found = broken(&impact(&side_of(case, side), &diff_of(case, true)));
        found.sort();
        let expected = [
            "export function start() { return parse(); } | ip.ts was moved to net/address.ts",
            "import { DOT } from './marks'; | this file was moved away from marks.ts",
            "import { parse } from './ip'; | ip.ts was moved to net/address.ts",
        ];
        assert_eq!(found, expected);
    }
}

#[test]
fn an_export_that_is_dropped_breaks_imports_although_the_definition_stays() {
    let case = "
=== lib/index.ts
 export { a } from './a';
-export { b } from './a';
=== lib/a.ts
 export function a() {}
 export function b() {}
=== main.ts
 import { a, b } from './lib';
";
    check(case, &["import { a, b } from './lib'; | b is no longer found from here"]);
}

#[test]
fn a_definition_that_moves_with_its_uses_or_comes_from_a_library_breaks_nothing() {
    let case = "
=== text.py
+from slugify import slug
+from words import title
-def slug(text):
-    return text
-def title(text):
-    return text
+class Base:
+    def save(self):
+        return 1
-class Page:
+class Page(Base):
-    def save(self):
-        return 1
     def show(self):
         return slug(title(self.save()))
=== - words.py
+def title(text):
+    return text
";
    check(case, &[]);
}

#[test]
fn a_use_that_falls_to_an_inherited_method_is_suspect_after_a_rename_and_noted_after_a_deletion() {
    let case = |change: &str| {
        format!(
            "=== a.py\n class Base:\n     def save(self): pass\n class Page(Base):\n     size = 1\n\
             -    def save(self): return 2\n{change} def store(page: Page):\n     page.save()\n"
        )
    };
    let reason = "Page.save was renamed to keep, so this reaches Base.save at a.py:2?";
    check(&case("+    def keep(self): return 2\n"), &[&format!("page.save() | {reason}")]);
    let answers = check(&case(""), &[]);
    assert_notes(&answers, "Now leads to another definition of the same name: save at a.py:");
    assert!(answers.iter().all(|it| it.callers.iter().any(|it| it.symbol.name == "store")));
}

#[test]
fn an_assignment_that_is_left_does_not_replace_a_method() {
    let case = "
=== menu.js
 class Menu {
   constructor() { this.close = this.close.bind(this); }
-  close() {}
 }
";
    check(
        case,
        &["constructor() { this.close = this.close.bind(this); } | Menu.close was removed?"],
    );
}

#[test]
fn an_import_that_grows_into_a_list_breaks_nothing() {
    let case = "
=== src/lib.rs
 mod cell;
-pub use cell::A;
+pub use cell::{A, B};
=== src/cell.rs
 pub struct A;
 pub struct B;
";
    check(case, &[]);
}

#[test]
fn a_default_import_is_broken_by_a_deletion_and_not_by_a_rename() {
    let case = |change: &str| {
        format!(
            "=== a.ts\n export const size = 1;\n-export default function Photo() {{}}\n{change}\
             === b.ts\n import Photo from './a';\n"
        )
    };
    check(&case(""), &["import Photo from './a'; | Photo was removed"]);
    check(&case("+export default function Picture() {}\n"), &[]);
}

#[test]
fn a_method_that_a_component_loses_breaks_its_template() {
    let case = "
=== a.vue
 <template>
 <p>{{ title(1) }}</p>
 </template>
 <script>
 export default {
   methods: {
-    title(a) { return a },
     other() {},
   }
 }
 </script>
";
    check(case, &["<p>{{ title(1) }}</p> | title was removed?"]);
}

#[test]
fn an_override_of_a_renamed_method_is_named() {
    let case = "
=== A.java
 interface Shape {
-  int area();
+  int size();
 }
 class Square implements Shape {
   public int area() { return 1; }
 }
";
    let reason = "Shape.area was renamed to size, so this no longer overrides it";
    check(case, &[&format!("public int area() {{ return 1; }} | {reason}")]);
}

#[test]
fn a_possible_use_is_broken_if_no_candidate_is_left_and_otherwise_noted() {
    let untyped = "=== free.py\n def clear(thing):\n     thing.dispatch()\n";
    let letter = "=== a.py\n class Letter:\n     size = 1\n-    def dispatch(self): pass\n";
    let parcel = "=== b.py\n class Parcel:\n     def dispatch(self): pass\n";
    check(&[letter, untyped].concat(), &["thing.dispatch() | Letter.dispatch was removed?"]);
    let answers = check(&[letter, parcel, untyped].concat(), &[]);
    assert_notes(&answers, "or else a namesake: dispatch at free.py:2.");
}

#[test]
fn a_deleted_template_breaks_what_renders_it() {
    let case = "
=== templates/cart.html -
-<p>{{ total }}</p>
=== views.py
 def cart(request):
     return render(request, 'cart.html')
";
    check(case, &["return render(request, 'cart.html') | templates/cart.html was deleted"]);
}

#[test]
fn a_column_that_the_schema_renames_breaks_its_queries() {
    let case = "
=== schema.sql
 CREATE TABLE bookings (
   id int,
-  paid bool
+  settled bool
 );
=== store.py
 def mark(db):
     db.execute('UPDATE bookings SET paid = true')
     db.execute('SELECT id FROM bookings')
";
    let line = "db.execute('UPDATE bookings SET paid = true')";
    check(case, &[&format!("{line} | bookings.paid was renamed to settled")]);
}

#[test]
fn a_function_that_a_local_variable_no_longer_gets_breaks_its_calls() {
    let case = "
=== a.js
 (function () {
   var Table;
-  Table = function (rows) {
+  Grid = function (rows) {
     return rows;
   };
   function draw() {
     return new Table([]);
   }
 })();
";
    check(case, &["return new Table([]); | Table was removed?"]);
}

#[test]
fn a_numeric_key_that_is_gone_is_not_sought_as_text() {
    let case = "
=== formats.js
 export const FORMATS = {
-  12: ['h'],
-  noon: ['n'],
   other: ['H'],
 };
=== other.js
 // At noon, it is 12.
 export const hours = 24;
";
    let [_, after] = check(case, &[]);
    let gone = Vec::from_iter(after.notes.iter().filter(|note| note.contains(" is gone")));
    assert_eq!(gone, ["noon is gone, and still stands as text at other.js:1."]);
}
