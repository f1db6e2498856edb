//! What macros and conditions must not hide in C, C++ and Rust.

use crate::support::*;

/// Each text is valid, so it must give exactly these symbols and no warning.
#[track_caller]
fn check(path: &str, cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (text, symbols) in cases {
        let parsed = parse(path, &format!("{text}\n"));
        let (found, warning) = (parsed.symbols().join(" "), &parsed.outline.fallback);
        if found != *symbols || warning.is_some() {
            wrong.push(format!("{text}\n  gives {found:?} and {warning:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_macro_in_a_declaration_is_not_its_name() {
    let cases = [
        ("int __init total(void)\n{\n\treturn 1;\n}", "total"),
        ("static noinline long __sched __wait(int a) { return a; }", "__wait"),
        ("asmlinkage __visible void start(void) {}", "start"),
        ("static av_cold size_t size(void) { return 1; }", "size"),
        ("BOOL WINAPI Open(IN HANDLE file, char __user *to OPTIONAL) { return 1; }", "Open"),
        ("char * CALL name(void) { return 0; }", "name"),
        ("JSON_PUBLIC(char *) print(int a) { return 0; }", "print"),
        ("STACK_OF(X509) *\nchain(void)\n{\n  return 0;\n}", "chain"),
        ("static void PRINTF(1, 2) say(const char *text, ...) {}", "say"),
        ("void lock(struct a *a)\n\t__acquires(a->lock)\n{\n}", "lock"),
        ("void die(int code) NORETURN WARN_IF(code);", "die"),
        ("int SHA1(int a) NOTHROW { return a; }", "SHA1"),
        ("BEGINDECLS\nint first(void);\nENDDECLS", "first"),
        ("define_list(item)\ndefine_map(a, b)\n\nint after(void) { return 1; }", "after"),
        ("static int limit __initdata = 1;", "limit"),
        ("struct PACKED ALIGN(8) frame { int a; } UNUSED;", "frame"),
        ("typedef struct { int a; } __packed frame_t;", "frame_t"),
        ("struct ring {\n\tint a;\n} __aligned(8);", "ring"),
        ("enum e { A } PACKED(1);\nunion u { int a; } __packed aligned(sizeof(long));", "e u"),
        ("struct t { struct { int a; } ALIGN(N); } __aligned(8) one, *two;", "t"),
        ("typedef struct { int a; } ALIGN(N) cell AT(B);", "cell"),
        ("struct s { DECLARE_BITMAP(bits, 8); int a; };", "s"),
        ("typedef int (WINAPI *handler)(int);", "handler"),
        ("int old(a, b)\n  int a;\n  char *b;\n{\n  return a;\n}", "old"),
        ("#define TWO(a) \\\n  a; /* one */ \\\n  a\nint after(void);", "TWO after"),
    ];
    check("a.c", &cases);
    check("a.cpp", &cases[..cases.len() - 2]);
}

#[test]
fn a_macro_in_a_class_is_not_a_member() {
    check(
        "a.cpp",
        &[
            ("template <class T> requires Small<T> && (N > 0) INLINE T f() PURE no_checks {}", "f"),
            ("KIT_BEGIN\nclass A {\n public:\n  void f() {}\n};\nKIT_END", "A A.f"),
            (
                "class IO {\n  IO(int);\n  MOCK_METHOD(int, Get, (int a), (override));\n  MOCK_METHOD1(Put,\n    void(int));\n  BOOL OK(int);\n  DISALLOW_COPY(IO);\n};",
                "IO IO.IO IO.OK",
            ),
            (
                "struct A {\n  int f() & LOCKS(x) { return 1; }\n  T g() const&& BOUND;\n  T& h() && NEEDS(a) BOUND {}\n};",
                "A A.f A.g A.h",
            ),
            ("class SINCE(10) KIT A final : B { void f(); };", "A A.f"),
            (
                "class A {\n  void f(int a) const LOCKS(mu_) override { g(); }\n  int n_ GUARDED_BY(mu_);\n};",
                "A A.f",
            ),
            (
                "struct A {\n  CONSTEXPR A(int a) NOEXCEPT : a_(a) {}\n  INLINE ~A() {}\n};",
                "A A.A A.~A",
            ),
            (
                "KIT_INLINE A::A() : a_{1} {}\nKIT_API B& operator<<(B& b, A a) { return b; }",
                "A.A operator<<",
            ),
            (
                "namespace kit VISIBLE(default) {\nNODISCARD std::vector<int> all() { return {}; }\n}",
                "kit kit.all",
            ),
            ("template <typename T, ENABLE_IF(!is_a<T>::value)>\nKIT_FUNC auto f(T) -> T {}", "f"),
            (
                "class A : public EITHER(B, C) {\n  void g();\n};\nextern template API int h<int>(int);",
                "A A.g",
            ),
            (
                "class A : public QObject {\n  Q_OBJECT\n  Q_PROPERTY(int size READ size)\npublic:\n  Q_INVOKABLE QString f();\nsignals:\n  void g();\nprivate Q_SLOTS:\n  void h() { emit g(); }\n};",
                "A A.f A.g A.h",
            ),
        ],
    );
}

#[test]
fn a_conversion_is_named_after_its_type() {
    check(
        "a.cpp",
        &[
            ("struct A { explicit operator bool() const { return 1; } };", "A A.operator bool"),
            ("struct A { operator const char*() const; };", "A A.operator const char*"),
            ("A::operator std::vector<int>() && {}", "A.operator std::vector<int>"),
            ("struct A { operator Call<int()>() const {} };", "A A.operator Call<int()>"),
            ("struct A { int operator ()(int a) {} };", "A A.operator ()"),
        ],
    );
}

#[test]
fn a_condition_may_split_anything() {
    let cases = [
        (
            "int f(int a) {\n#ifdef W\n  if (g(a)) {\n#else\n  if (h(a)) {\n#endif\n    a++;\n  }\n}\nint z;\nint after() {}",
            "f after",
        ),
        (
            "#ifdef W\nint f(long a) {\n#elif X\nint f(short a) {\n#else\nint f(int a) {\n#endif\n  return a;\n}\nint after() {}",
            "f after",
        ),
        ("#if W\nstatic int f(long a)\n#else\nint f(int a)\n#endif\n{\n  return a;\n}", "f"),
        (
            "int f(int a\n#ifdef W\n  , int b\n#endif\n) {\n  if (a\n#ifdef W\n    && b\n#endif\n  ) g();\n}",
            "f",
        ),
        (
            "void f() {\n#ifdef W\n  g();\n#else\n  if (a) {\n#endif\n  h();\n#ifndef W\n  }\n#endif\n}\nint after() {}",
            "f after",
        ),
        ("void f() {\n#ifdef W\n  g();\n}\n#else\n  h();\n}\n#endif\nint after() {}", "f after"),
        (
            "#if 0\nint old( {\n#endif\nint all[] = {\n#ifdef W\n  1,\n#else\n  2,\n#endif\n};",
            "all",
        ),
        ("#if __has_include(<span>)\nint f() {}\n#endif", "f"),
    ];
    check("a.c", &cases);
    check("a.cpp", &cases);
    let bases = "#if W\nclass A : B, C {\n#else\nclass A : D, E {\n#endif\n";
    let members =
        "  A()\n#if W\n    : b(1)\n#else\n    : d(1), e(2)\n#endif\n  {}\n  void f();\n};";
    check("a.cpp", &[(&format!("{bases}{members}"), "A A.A A.f")]);
}

#[test]
fn a_module_s_exports_are_definitions() {
    check(
        "a.cppm",
        &[
            (
                "module;\n#include <a>\nexport module kit.lamp:part;\nimport std;\nexport import :b;\nimport <vector>;\nexport class A { void f(); };\nmodule :private;\nint g() {}",
                "A A.f g",
            ),
            (
                "export module a;\nexport {\n  int f() {}\n  struct B {};\n}\nexport namespace n {\nint g();\n}\nexport template <class T> T h(T a) {}",
                "f B n n.g h",
            ),
        ],
    );
}

#[test]
fn a_tag_is_a_name_of_its_type_too() {
    check(
        "a.c",
        &[
            ("typedef struct node_s {\n  int a;\n} node_t;", "node_t node_s"),
            ("typedef enum side { LEFT } side;", "side"),
        ],
    );
}

#[test]
fn items_in_a_macro_of_rust_are_definitions() {
    check(
        "a.rs",
        &[
            (
                "cfg_if::cfg_if! {\n  if #[cfg(a)] { fn f() {} } else if #[cfg(b)] { fn g() {} } else { fn h() {} }\n}",
                "f g h",
            ),
            ("cfg_select! {\n  unix => { fn f() {} }\n  _ => { fn g() {} }\n}", "f g"),
            (
                "impl A {\n  io! { cfg_net! {\n    /// Opens.\n    pub(crate) async fn f<'a>(c: char) { g('{'); }\n  } }\n}",
                "A A.f",
            ),
            (
                "lazy_static! {\n  static ref ALL: Vec<u8> = vec![];\n}\nthread_local!(static DEPTH: u8 = const { 0 });",
                "ALL DEPTH",
            ),
            (
                "bitflags! {\n  #[derive(Clone)]\n  pub struct Mode: u32 {\n    const READ = 1;\n  }\n}",
                "Mode",
            ),
            ("pin_project! {\n  pub struct Timed<F> { #[pin] inner: F }\n}", "Timed"),
            ("fn f() {\n  quote! {\n    fn made() {\n      g();\n    }\n  }\n}", "f"),
            (
                "macro_rules! m {\n  () => { wrap! { fn made() {} } };\n}\nconst A: &str = r#\"\" a! { fn b() {} }\"#;",
                "m A",
            ),
        ],
    );
}
