from .turns import COACHING as COACHING
