// What some grammars' scanners expect of libc and tree-sitter's wasm headers leave out.
// tree-sitter's own library needs none of it.
#ifndef TREE_SITTER_WASM_STDLIB

typedef __WCHAR_TYPE__ wchar_t;

#define static_assert _Static_assert
#define exit(status) __builtin_trap()

static inline int isdigit(int c) { return c >= '0' && c <= '9'; }

#endif
