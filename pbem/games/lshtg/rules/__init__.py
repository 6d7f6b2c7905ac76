"""The rules, a module for each chapter. They work on a Draft, which turns what they do into facts."""
