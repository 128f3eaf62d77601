from .journal import Journal as Journal
from .progress import Progress as Progress
from .progress import review_folder as review_folder
from .puzzles import Puzzle as Puzzle
from .puzzles import attempt as attempt
from .puzzles import puzzle as puzzle
