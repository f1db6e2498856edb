[(package_declaration) (import_declaration)] @import

(class_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type
(interface_declaration name: (_) @name (#set! members "public")) @type
(annotation_type_declaration name: (_) @name (#set! members "public")) @type

(method_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(compact_constructor_declaration name: (_) @name) @method
(annotation_type_element_declaration name: (_) @name) @method

(field_declaration
  (modifiers "static" "final")
  declarator: (variable_declarator name: (_) @name)) @constant
(constant_declaration declarator: (variable_declarator name: (_) @name)) @constant

(enum_body_declarations) @transparent
