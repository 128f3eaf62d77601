"""Rummikub's part of the API."""

from kibitz.web.rummikub.presenter import PRESENTER
from kibitz.web.rummikub.routes import router

__all__ = ["PRESENTER", "router"]
