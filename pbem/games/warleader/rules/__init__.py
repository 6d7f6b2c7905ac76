"""The rules, one module for each chapter. Numbers such as 3.12 cite the rulebook, and H5 a house rule."""
