"""Next season's rates, in any league."""
