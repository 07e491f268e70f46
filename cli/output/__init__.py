"""Where a command's work goes: the terminal, files and folders."""
