; inherits: ecmascript

(ambient_declaration) @wrapper
(import_alias) @import

(function_signature name: (_) @name (#set! join "overload")) @function
(method_signature name: (_) @name (#set! join "overload")) @method
(abstract_method_signature name: (_) @name) @method
(abstract_class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(type_alias_declaration name: (_) @name) @type
(internal_module name: (_) @name) @module
(module name: (_) @name (#set! members "public")) @module

(public_field_definition name: (_) @name value: [(function_expression) (arrow_function)] @value) @method
(public_field_definition name: (_) @name) @property
