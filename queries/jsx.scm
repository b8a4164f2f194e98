; Each start tag, also one in another's attribute. Fragments have no name.
(jsx_opening_element name: (_) @name) @tag
(jsx_self_closing_element name: (_) @name) @tag
