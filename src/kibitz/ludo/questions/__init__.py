"""What the command line, a batch line or the web app can ask about Ludo.

Each question has a module, so that a command imports only what it runs.
"""

from typing import Any

# Items are left as they come, for the one reader in `notation` to judge.
Figures = list[Any] | str
Numbers = list[Any] | str
