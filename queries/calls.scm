; A method that a script calls, wherever it does.
(call_expression
  function: (member_expression property: (property_identifier) @method)
  arguments: (arguments) @arguments)
