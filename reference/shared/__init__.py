"""Data sets and strategies that several assignments use. Students get this folder too."""
