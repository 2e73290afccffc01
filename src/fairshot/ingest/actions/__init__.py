"""What is worked out from a match's actions, once and on columns, whoever recorded them."""
