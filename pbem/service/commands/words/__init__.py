"""The service's words, a module for each topic."""
