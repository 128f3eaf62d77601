"""Reading tiles from a photo.

scanning    the public function, whose result is in `scans`
pictures    bytes or a file to a picture, or a refusal
inference   a picture to a scan, by these in turn:
  detection   what might be a tile, and what it looks like, by the two `networks`
  filtering   which of those are tiles
  neighbours  what the other tiles say of one: which way up it is, and its ink
  rows        which tiles lie side by side
  decoding    what the rules say of tiles that the eye leaves in doubt
poses       where a tile lies, and upright crops of it
marking     what was read, drawn on the photo
dataset     real photos with known tiles
synthetic/  drawn scenes with known tiles, to train and test on
training/   makes the networks' weights; the only part that needs PyTorch
"""

MOST_PHOTOS = 8  # that are joined
MOST_BYTES = 100 * 2**20
MOST_PIXELS = 65_000_000
MOST_PIXELS_A_SIDE = 20_000  # each line of pixels takes memory of its own, however short it is
