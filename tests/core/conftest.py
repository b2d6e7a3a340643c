from tests.commerce.conftest import maria, shop

__all__ = ["maria", "shop"]
