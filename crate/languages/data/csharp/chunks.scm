[(using_directive) (extern_alias_directive)] @import

(namespace_declaration name: (_) @name (#set! visibility "public")) @module
(file_scoped_namespace_declaration name: (_) @name (#set! visibility "public")) @module

(class_declaration name: (_) @name) @type
(struct_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type
(union_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(delegate_declaration name: (_) @name) @type
(interface_declaration name: (_) @name (#set! members "public")) @type

(method_declaration (explicit_interface_specifier) name: (_) @name (#set! visibility "public")) @method
(method_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(destructor_declaration name: (_) @name) @method
(operator_declaration operator: _ @name) @method
(conversion_operator_declaration "operator" @name) @method
(local_function_statement name: (_) @name) @function

(property_declaration name: (_) @name [(accessor_list) (arrow_expression_clause)] @body) @property
(indexer_declaration "this" @name [(accessor_list) (arrow_expression_clause)] @body) @property
(event_declaration name: (_) @name (accessor_list) @body) @property
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @property

((field_declaration (variable_declaration (variable_declarator name: (_) @name))) @constant
  (#match? @constant "(^| )(const|static readonly) "))

[(global_statement) (extension_declaration) (extension_body)] @transparent
