"""Where a feed gets its files. Each source says what it has, with a stamp that changes when a file does."""
