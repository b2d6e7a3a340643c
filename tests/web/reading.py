"""Reading pages without a browser: their text, their links, and what their form would send."""

import re
from html.parser import HTMLParser

ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Html(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.tags, self.links, self.fields, self._text = set(), [], {}, []
        self._open = None
        self.feed(response.text if "html" in response.headers.get("content-type", "") else "")
        self.text = " ".join(" ".join(self._text).split())

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags.add(tag)
        ticked = attrs.get("type") not in ("checkbox", "radio") or "checked" in attrs
        if tag == "a":
            self.links.append(attrs["href"])
        elif tag == "input" and ticked:
            self.fields.setdefault(attrs["name"], []).append(attrs.get("value", ""))
        elif tag in ("select", "textarea"):
            self._open = tag, self.fields.setdefault(attrs["name"], [])
            self._open[1].append(None)
        elif tag == "option" and self._open and ("selected" in attrs or self._open[1][-1] is None):
            self._open[1][-1] = attrs["value"]

    def handle_data(self, data):
        self._text.append(data)
        if self._open and self._open[0] == "textarea":
            self._open[1][-1] = data

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None


async def text_of(visitor, path):
    response = await visitor.get(path)
    assert response.status_code == 200, path
    return Html(response).text


async def filled(visitor, path, /, **typed):
    """What the page's form would send, with these fields changed."""
    return Html(await visitor.get(path)).fields | typed


async def send(visitor, path, /, **typed):
    return await visitor.post(path, data=await filled(visitor, path, **typed))


def shape_of(path):
    return ID.sub("{id}", path.partition("?")[0])


def is_file(path):
    return path.partition("?")[0].endswith((".pdf", ".png"))


async def crawl(visitor, *also_from):
    """The response at every address that links lead to from the first page."""
    pages, waiting = {}, [*also_from, "/"]
    while waiting:
        path = waiting.pop()
        if path not in pages:
            pages[path] = await visitor.get(path)
            links = Html(pages[path]).links
            waiting += [link for link in links if link.startswith("/") and not is_file(link)]
    return pages
