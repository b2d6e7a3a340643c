from dataclasses import dataclass

import pytest

from tests.support.browser import new_address
from tests.support.pdfs import text_of
from tests.support.shop import Shop


@dataclass
class Desk(Shop):
    hotel: str = ""

    async def pdf(self, path, **params):
        response = await self.client.request("GET", f"{path}.pdf", params=params)
        assert response.headers["content-type"] == "application/pdf", response.text
        return response.content

    async def printed(self, path, **params):
        return text_of(await self.pdf(path, **params))

    async def share(self, kind, id=None, **more):
        return await self.client.write("share_document", kind=kind, id=id, **more)

    async def follow(self, url):
        """As a stranger, with no credentials."""
        return await self.farm.server.http.get(url, headers=new_address())

    async def link(self, shared):
        return await self.client.get(f"/shared-documents/{shared['id']}")

    async def late_sale(self, customer, total, days):
        day = self.farm.day(-days)
        return await self.sell(customer, total, order_date=day, due_date=day)


@pytest.fixture
def open_desk(new_farm):
    async def opened(currency="USD", **fields):
        farm = await new_farm(currency, name="Hill Farm", **fields)
        desk = await Desk.open(farm)
        await desk.set_farm(address="1 Hill Lane\nAshby", how_to_pay="Valley Bank\nAccount 445566")
        desk.hotel = await desk.customer(
            "Grand Hotel", address="9 Quay Street\nPort Town", email="pay@hotel.example"
        )
        return desk

    return opened


@pytest.fixture
async def desk(open_desk):
    return await open_desk()
