"""Rummikub's part of the API."""

from fastapi import APIRouter

from kibitz.web.rummikub import followed, routes, scan
from kibitz.web.rummikub.presenter import PRESENTER

__all__ = ["PRESENTER", "router"]

router = APIRouter(prefix="/rummikub", tags=["rummikub"])
for module in routes, followed, scan:
    router.include_router(module.router)
