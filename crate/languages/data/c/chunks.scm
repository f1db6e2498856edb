(preproc_include) @import

(function_definition declarator: (_) @name) @function
(declaration
  declarator: [
    (function_declarator declarator: (identifier))
    (pointer_declarator declarator: (function_declarator))
    (pointer_declarator declarator: (pointer_declarator declarator: (function_declarator)))
  ] @name) @function
(preproc_function_def name: (_) @name value: (_) @body) @function

(type_definition type: (_ name: (_)? @alias body: (_) @body) declarator: (_) @name) @type
(type_definition declarator: (_) @name) @type
(struct_specifier name: (_) @name body: (_)) @type
(union_specifier name: (_) @name body: (_)) @type
(enum_specifier name: (_) @name body: (_)) @type

(preproc_def name: (_) @name value: (_)) @constant
(declaration declarator: (init_declarator) @name) @constant

[
  (preproc_if)
  (preproc_ifdef)
  (preproc_elif)
  (preproc_else)
  (linkage_specification)
  (declaration_list)
  (declaration type: (_ body: (_)))
] @transparent
