"""From a table and a study to the rows, the outcome and the design matrix, with the checks on them."""
