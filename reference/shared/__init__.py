"""Data sets and ways to write cases that several assignments use. Students get this folder too."""
