"""The built-in routines and variables: one table, and their bodies in Pascal files beside it."""
