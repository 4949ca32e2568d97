"""Starting, confining and supervising the processes in which student code runs."""
