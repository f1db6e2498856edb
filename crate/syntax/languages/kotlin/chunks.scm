[(package_header) (import)] @import

(class_declaration name: (_) @name [(class_body) (enum_class_body)]? @body) @type
(object_declaration name: (_) @name (class_body)? @body) @type
(type_alias type: (_) @name) @type

(function_declaration name: (_) @name (function_body)? @body) @function
(secondary_constructor "constructor" @name (block)? @body) @method

(property_declaration
  (modifiers (property_modifier))
  (variable_declaration . (identifier) @name)) @constant
(property_declaration (variable_declaration . (identifier) @name)) @property

[(companion_object) (class_body)] @transparent
