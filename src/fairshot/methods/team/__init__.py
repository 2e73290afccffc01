"""Teams and their matches, from shots: the chances of each result, and how a side differs from its league."""
