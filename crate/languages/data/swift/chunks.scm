(import_declaration) @import

(class_declaration declaration_kind: "extension" name: (_) @name) @extension
(class_declaration name: (_) @name) @type
(protocol_declaration name: (_) @name (#set! members "public")) @type
(typealias_declaration name: (type_identifier) @name) @type

(function_declaration name: _ @name) @function
(protocol_function_declaration name: _ @name) @method
(init_declaration "init" @name) @method
(deinit_declaration "deinit" @name) @method
(subscript_declaration "subscript" @name (computed_property) @body) @method

(property_declaration name: (pattern (simple_identifier) @name) (computed_property)? @body) @property
