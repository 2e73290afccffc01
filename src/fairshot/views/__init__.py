"""A result as a headline, charts and tables, in plain text. Whatever draws a view escapes that text."""
