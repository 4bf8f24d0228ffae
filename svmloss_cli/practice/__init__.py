"""Problems to solve on paper, each made from a seed."""
