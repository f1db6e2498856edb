[(package_header) (import_header)] @import

(class_declaration (type_identifier) @name [(class_body) (enum_class_body)]? @body) @type
(object_declaration (type_identifier) @name (class_body)? @body) @type
(type_alias (type_identifier) @name) @type

(function_declaration (simple_identifier) @name (function_body)? @body) @function
(secondary_constructor "constructor" @name (statements)? @body) @method

(property_declaration
  (modifiers (property_modifier))
  (variable_declaration (simple_identifier) @name)) @constant
(property_declaration (variable_declaration (simple_identifier) @name)) @property
; On a line of its own, an accessor is a neighbour of its property.
[(getter) (setter)] @continuation

[(import_list) (companion_object) (class_body)] @transparent
