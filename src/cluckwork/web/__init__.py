"""Server-rendered pages."""

from fastapi import APIRouter

ROUTERS: list[APIRouter] = []
