"""Reading tiles from a photo.

scanning    the public function, whose result is in `scans`
pictures    bytes or a file to a picture, or a refusal
sightings   a picture to its tiles, each by its looks, by these in turn:
  detection   what might be a tile, and what it looks like, by two of the `networks`
  filtering   which of those are tiles
  colours     which ink each has, beside the others
  zones/      whether each is on the table, on the rack or aside
  unread      which places beside them hold a tile that cannot be read
inference   those tiles to a scan, by these in turn:
  belonging   which of them were asked for
  rows        which lie side by side
  decoding    what the rules say of tiles that the eye leaves in doubt
joining     several scans to one, by the ways that `aligning` finds to lay them on each other
checks      a scan against the rules and the game so far
planes      a flat surface in perspective, and how to look straight down on it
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
