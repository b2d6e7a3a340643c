from tests.costs.conftest import office

__all__ = ["office"]
