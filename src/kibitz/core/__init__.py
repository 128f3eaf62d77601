"""What all games share. Nothing here knows any game."""
