"""Reading tiles from a photo.

pictures   bytes or a file to a picture, or a refusal
places     where a tile lies, and upright crops of it
networks   the finder, which finds numerals, and the namer, which names an upright crop
spotting   both together: every tile, and what it looks like
inks       one photo has only four inks
rows       which tiles lie side by side
settling   what the rules say of tiles that the eye leaves in doubt
reading    all of these in turn
scanning   the public function, whose result is in scans
marking    what was read, drawn on the photo
labelled   real photos with known tiles
drawn/     scenes with known tiles, to train and test on
training/  makes the networks' weights; the only part that needs PyTorch
"""

MOST_BYTES = 100 * 2**20
MOST_PIXELS = 65_000_000
