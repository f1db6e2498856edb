; inherits: ecmascript

(field_definition property: (_) @name value: [(function_expression) (arrow_function)] @value) @method
(field_definition property: (_) @name) @property
