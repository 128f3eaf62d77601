"""Where work runs: this machine, other processes, and how it reports its progress."""
