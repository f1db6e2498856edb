; inherits: ecmascript

(field_definition
  property: (private_property_identifier) @name
  value: [(function_expression) (arrow_function)] @value
  (#set! visibility "private")) @method
(field_definition property: (_) @name value: [(function_expression) (arrow_function)] @value) @method
(field_definition property: (private_property_identifier) @name (#set! visibility "private")) @property
(field_definition property: (_) @name) @property
