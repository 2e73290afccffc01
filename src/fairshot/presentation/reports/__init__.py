"""Views as one self-contained HTML page, and the links that serve such pages to coaches."""
